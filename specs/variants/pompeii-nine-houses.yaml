# The rulebook read literally: each number is one house, so the city holds nine pieces at most.
extends: ../pompeii.yaml
name: Fall of Pompeii (nine houses)
doc: Pompeii with one house for each number, in place of a district.

components:
  boards:
    city:
      attrs:
        number: |
          1 . . . . . . . 3
          . . . . 2 . . . .
          . . . . . . . . .
          . . . . . . . . .
          . 4 . . 5 . . 6 .
          . . . . . . . . .
          . . . . . . . . .
          . . . . 8 . . . .
          7 . . . . . . . 9
