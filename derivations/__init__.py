"""The mathematics: algebra, languages, dualisation, checking and lambdification."""
