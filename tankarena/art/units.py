"""Wrecks, shells and what tanks wear. Whatever has a facing is drawn facing up."""

WRECK = """
................
................
..__....kk..__..
._kk___kdk__kk_.
_kddkkkdikkkddk_
_khhkiidkddkhk__
_kddkdkkkkdk_k_.
_khkdkhhhhkdkdk_
._k_dkhmkhkdkhk_
_kdkdkhkomkdkdk_
_khkddkkkkddkhk_
_kddkdhddhdkddk_
_khhkkkkkkkkhhk_
._kk________kk_.
..__..____..__..
................
"""

# The head is the shell's own 4×4 cells, and the rest is its trail.
SHELL = """
..kk..
.kwwk.
kwwwwk
kLwwLk
kMLLMk
.kMMk.
..LL..
..,,..
..,,..
...,..
"""

MUZZLE_FLASH = """
....yy.... ..........
...oyyo... ...,..,...
.o.ywwy.o. ..,.oo.,..
.oyywwyyo. ...oyyo...
..oywwyo.. ...oyyo...
...oyyo... ....oo....
"""

# Behind a tank with haste.
EXHAUST = """
.oywyo....oywyo. .oywyo....oywyo.
.oyyyo....oyyyo. ..oyo......oyo..
..oyo......oyo.. ..ror......ror..
..ror......ror.. ...r........r...
...r........r... ................
...,........,... ..,..........,..
"""

# The left wing of a tank with flight.
WING = """
kk..... .......
kwkk... .......
kwwwkk. ....kk.
kswwwwk ..kkwwk
.kswwwk kkwwwwk
.kwsswk kwwwswk
..kwwsk kswswsk
...kksk .kskskk
.....k. ..k.k..
"""

FROST = """
.cwwwwwwwwwwwwwwc.
cw++++++++++++++cb
w+++ww++++++++++cb
w++ww++w:::::+++cb
w+ww++w:::::::++cb
w+w++w:::::::::+cb
w+++w::::::::::+cb
w++::::::::::::+cb
w++::::::::::::+cb
w++::::::::::::+cb
w++::::::::::::+cb
w++:::::::::::w+cb
w++::::::::::w++cb
w+++::::::::w++wcb
w++++::::::w++w+cb
w+++++++++++++++cb
cccccccccccccccccb
.bbbbbbbbbbbbbbbb.
"""

STAR = """
..k..
.kyk.
kywyk
.kyk.
..k..
"""

# `=` is the part that armor fills.
ARMOR_BAR = """
.kkkkkkkkkkkk.
k============k
k============k
.kkkkkkkkkkkk.
"""
