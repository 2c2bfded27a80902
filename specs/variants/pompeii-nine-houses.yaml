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

words:
  about:
    number: Each number is one house, which is a whole district. A city card can be played only there.

tests:
  each number is one house:
    given: |
      move [card for card in deck if not is_eruption(card)] to P1.hand
    legal: [place city1 a9, place city2 e8, place city3 i9, place city4 b5, place city5 e5,
            place city6 h5, place city7 a1, place city8 e2, place city9 i1]
