"""What is to be solved, ready to be lowered in more precise arithmetic."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from symsvm.derivations.derivation import Derivation
from symsvm.derivations.kernels.catalogue import Kernel
from symsvm.derivations.numeric.arithmetic import RATIONAL, Arithmetic, Irrational
from symsvm.derivations.numeric.dual import Dual, lower_dual
from symsvm.derivations.numeric.givens import Givens
from symsvm.derivations.numeric.instances import instantiate, values_in

EXTENDED = tuple(Arithmetic("extended", bits) for bits in (160, 320, 640, 2560))


@dataclass(frozen=True, eq=False)
class Task:
    derivation: Derivation
    givens: Givens
    kernels: tuple[Kernel, ...]
    exact: bool
    _duals: dict[Arithmetic, Dual] = field(default_factory=dict)

    def dual(self, arithmetic: Arithmetic) -> Dual:
        if arithmetic not in self._duals:
            values = values_in(self.givens, arithmetic)
            self._duals[arithmetic] = lower_dual(
                instantiate(self.derivation, self.kernels, values, arithmetic)
            )
        return self._duals[arithmetic]

    @property
    def has_rational_kernels(self) -> bool:
        return all(kernel.is_rational for kernel in self.kernels)

    def precise_duals(self) -> Iterator[Dual]:
        """The dual in rationals or, where its numbers are irrational, in ever more bits."""
        if any(kernel.function for kernel in self.kernels):
            return
        if self.has_rational_kernels:
            try:
                dual = self.dual(RATIONAL)
            except Irrational:
                pass
            else:
                yield dual
                return
        yield from map(self.dual, EXTENDED)
