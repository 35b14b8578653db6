"""The bonuses: an icon for each kind, set on a plaque."""

RIMS = {"automatic": "e", "activated": "c", "experience": "y"}

# `=` is the rim, in the colour of the bonus's class.
PLAQUE = """
..kkkkkkkkkkkk..
.k============k.
k==hhhhhhhhhh==k
k=hhhhhhhhhhhh=k
k=hhhhhhhhhhhh=k
k=hhhhhhhhhhhh=k
k=hhhhhhhhhhhh=k
k=hhhhhhhhhhhh=k
k=hhhhhhhhhhhh=k
k=hhhhhhhhhhhh=k
k=hhhhhhhhhhhh=k
k=hhhhhhhhhhhh=k
k=hhhhhhhhhhhh=k
k==hhhhhhhhhh==k
.k============k.
..kkkkkkkkkkkk..
"""

# What a terminal shows for each kind. The icons are in this order.
SIGNS = {
    "repair": "++", "star": "**", "rebirth": "<3", "shield": "[]", "flight": "^^", "haste": ">>",
    "freeze": "><", "experience": "$$",
}  # fmt: skip
ICONS = """
...eeee... ....yy.... .rrr..rrr. .ssssssss. .......www .....yyyy. ...c..c... ..pppppp..
...ewee... ....yy.... rwwrrrrrrr swbbbbbbbs ....wwwwws ....ywyy.. .c..cc..c. .pwwppwpp.
...ewee... ...ywyy... rwrrrrrrrr sbbbwwbbbs ..wwwwwss. ...ywyy... ..c.ww.c.. pwwppppwpp
eeeeweeeee yyyywyyyyy rrrrrrrrrr sbbwwwwbbs .wwwwsswww ..ywyy.... c..wccw..c wwwwwwwwww
ewwwweeeee .yyyyyyyo. rrrrrrrrrm sbbwwwwbbs .wwsswwws. .yyyyyyyy. .cwcwwcwc. pppwppwppp
eeeeeeeeeY ..yyyyyo.. .rrrrrrrm. sbbbwwbbbs wwswwwss.. .ooooyyo.. .cwcwwcwc. .ppwppwpp.
YYYeeeeYYY ..yyyyyo.. ..rrrrrm.. .sbbbbbbs. wwwwsswww. ....yyo... c..wccw..c ..ppwwpp..
...eeeY... .yyyooyyo. ...rrrm... .sbbbbbbs. wwsswwss.. ...yyo.... ..c.ww.c.. ...pwwp...
...eeeY... .yyo..oyo. ....rm.... ..ssbbss.. wswsss.... ..yo...... .c..cc..c. ....pp....
...YYYY... .oo....oo. .......... ....ss.... ss........ .yo....... ...c..c... ..........
"""
