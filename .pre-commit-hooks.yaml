- id: symsvm-check
  name: symsvm check
  description: Verify the SVM formulas in LaTeX, Markdown and notebook files
  entry: symsvm check --quiet --allow-undecided
  language: python
  files: \.(tex|md|ipynb)$
