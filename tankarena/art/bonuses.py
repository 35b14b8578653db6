"""The bonuses: an icon for each kind, set on a plaque."""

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

# In the order of `BONUS_KINDS`: repair, star, rebirth, shield, flight, haste, freeze, experience.
RIMS = "eeeccccy"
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
