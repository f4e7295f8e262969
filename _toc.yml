format: jb-book
root: chapters/00-welcome
parts:
  - caption: I. A network for regression
    numbered: true
    chapters:
      - file: chapters/01-line-to-network
      - file: chapters/02-gradient-descent
      - file: chapters/03-backpropagation
      - file: chapters/04-training-step-by-step
      - file: chapters/05-deeper-and-faster
      - file: chapters/06-overfitting
  - caption: II. Choosing a model
    numbered: true
    chapters:
      - file: chapters/07-honest-evaluation
      - file: chapters/08-racing-model-families
      - file: chapters/09-closing-the-gap
  - caption: III. Classification
    numbered: true
    chapters:
      - file: chapters/10-softmax-and-cross-entropy
      - file: chapters/11-classifying-insurance-customers
      - file: chapters/12-judging-a-classifier
  - caption: IV. On your own
    numbered: true
    chapters:
      - file: chapters/13-playground
      - file: chapters/14-your-own-data
      - file: chapters/15-when-training-goes-wrong
      - file: chapters/16-where-next
  - caption: Reference
    chapters:
      - file: chapters/notation
      - file: chapters/glossary
      - file: chapters/data
      - file: chapters/references
      - file: chapters/api
