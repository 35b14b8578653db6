"""Bases, flags, and the marks of a map's points."""

# A solid base: whole, cracked, crumbling and in ruins. It has no blanks, as wall lies under it.
FORT = """
kkkkkkkkkkkkkkkk kkkkkkkkkkkkkkkk kkkkkkkkkkkkkkkk kkkkkkkkkkkkkkkk
kLLLLLLLLLLLLLMk kLLLLLLLLLLkLLMk kMMMkMMMMMMkkMDk kDDkhhhhhhhhkDDk
kLMwwMMwwMMwsMDk kLMwwMMwwMMMkMDk kMMMMkMMMDDDkkDk kDkhhhhhhhhhhkDk
kLMwsMMwsMMsjDDk kLMwsMMwsMMMMkDk kMMsjMMMDDhhhDDk khhhhhhhhhhhhhkk
kLMwwwwsssssjDDk kLMwwkwsskssMMDk kMMssjkMDhhhhDDk khhhhhhhhhhhhhhk
kLMMwsssssjjDDDk kLMMwsksssijDMDk kMMMskjjkhhhhDDk khhhhhhhhhhhhhhk
kLMMwsssssjjDMDk kLMMwssssijjDMDk kkMMsjkjjkhgDDDk khhjghhhhhhhhhhk
kLMMwsskksjjDMDk kLMMwsskksjjDMDk kMkMsjjkkjkgDDDk khhjgihhhhhhhhhk
kLMMwskkkkjjDMDk kLkMwskkkkjjDMDk kMMMkjkkkkggDDkk khhjkgihhhhgihhk
kLMMwskyokjjDMDk kkMMiskyokjkDMDk kMMMskkrmkgkDkDk khhggkikhhkgihhk
kLMwwskyokjjjMDk kLMwwikyokkjjMDk kMMssjkrmkkggDDk khjgiggkmokigihk
kLMwsskookjjjDDk kLMwsskookjjjDDk kMMsjjkmmkgggDDk kjgikgikkrmkiihk
kLMMDDDDDDDDDDDk kLMMDDDDDDDDDDDk kMMMDDDDDDDDDDDk khikjgkhgikhkgik
kLMMMMMMMMMMMMDk kLMMMMkMMMMMMMDk kMMMMkDMMDDkDDDk kDkhgihkiihhhkDk
kMDDDDDDDDDDDDDk kMDDDkDDDDDDDDDk kDDDkDDDDDDDkDDk kMDDkhDDkhDDkDDk
kkkkkkkkkkkkkkkk kkkkkkkkkkkkkkkk kkkkkkkkkkkkkkkk kkkkkkkkkkkkkkkk
"""

# On a fort that is crumbling or in ruins.
FLAMES = """
..x.... ....x.. ...x...
...r... .x..... .....x.
...ro.. ..r.... ....r..
.r.oo.. ..or.r. .r.ro..
.rooyr. .roo.o. .oroor.
royyyor royyoor rooyyor
roywyor roywyor roywyor
.rywyr. .rywyr. .rywyr.
"""

# A base that is only a place to drive to.
PAD = """
DDDDDDDDDDDDDDDD
DLLLLMMMMMMLLLLD
DLDDDDDDDDDDDDLD
DLD__________DLD
DLD__L_______DLD
DMD__LLLLL___DMD
DMD__LLLLLLL_DMD
DMD__LLLLL___DMD
DMD__LLL_____DMD
DMD__L_______DMD
DMD__L_______DMD
DLD_LLL______DLD
DLD__________DLD
DLDDDDDDDDDDDDLD
DLLLLMMMMMMLLLLD
DDDDDDDDDDDDDDDD
"""

FLAG = """
.k............ .k............ .k............ .k............
kwkkkk........ kwk..kkkk..... kwk.....kkkk.. kwkk.......kk.
kskwyykkk..kk. kskkkwyyykkk.. kskkk.kkwyyyk. kskykkk..kkwyk
kskyyyyookkyyk kskyyyyyyoook. kskookyyyyyyok kskyyookkyyyyk
kskyyyyooyyyk. kskoyyyyyooyyk kskooyyyyyyok. kskyyoooyyyyk.
kskyyyyooyyk.. kskoyyyyyooyk. kskooyyyyyyk.. kskyyoooyyyk..
kskyyyyooyyyk. kskoyyyyyook.. kskooyyyyyyok. kskyyoooyyyyk.
kskoooyooyyyok kskoyooooooyk. kskooyyyooooyk kskoyoooyyoook
kskkkkoooookk. kskookkkkkoook kskoooookkkkk. kskkooooookkk.
kskkk.kkkkk... kskkk.....kkk. kskkkkkk...... ksk.kkkkkk....
ksk........... ksk........... ksk........... ksk...........
ksk........... ksk........... ksk........... ksk...........
kgk........... kgk........... kgk........... kgk...........
.k............ .k............ .k............ .k............
"""

# The rest are top-left quarters, which four turns make whole.

# While its flag is away.
FLAG_POINT = """
......yy
...yy.oo
..yo....
.yo..___
.y..____
...___kk
yo.__kss
yo.__ksk
"""

# `=` is the part that a wait fills, clockwise from the top.
WAIT_RING = """
.........kkk
......kkk===
....kk======
...k=====kkk
..k===kkk...
..k==k......
.k==k.......
.k==k.......
.k==k.......
k==k........
k==k........
k==k........
"""

# Around a tank that has a flag.
CARRIER_FRAME = """
kkkkkkk....
kyyyyyk....
kyooook....
kyokkkk....
kyok.......
kyok.......
kkkk.......
...........
...........
...........
...........
"""

# Only in a map's own picture. Its corners show even when a flag shares the point.
BONUS_POINT = """
kkkkk...
kpppk...
kpkkk..k
kpk...kp
kkk..kpp
....kppp
...kpppw
..kpppww
"""
