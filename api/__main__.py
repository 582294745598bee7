"""`python -m symsvm`."""

from symsvm.commands.main import main

raise SystemExit(main())
