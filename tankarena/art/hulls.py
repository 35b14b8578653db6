"""The tanks, facing up."""

# 1, 2 and 3 are the links of the treads. These are their colours in each frame.
LINKS = ("gdh", "hgd", "dhg")

COMMON = """
......kkkk......
......kwsk......
.kk...ksgk...kk.
k11kkkksgkkkk11k
k22LLLksgkLLL22k
k33LMMksgkMMM33k
k11LMDDsgDDMM11k
k22MDkLLLLkDM22k
k33MkLLMMMMkM33k
k11MkLMwLMMkM11k
k22MkLMLMMDkM22k
k33MkMMMMDDkM33k
k11MDkDDDDkDM11k
k22MMMMMMMMMM22k
k33DDkDDDDkDD33k
.kkkkkkkkkkkkkk.
"""

CLASS_NAMES = ("basic", "fast", "power", "armored")
CLASSES = """
................ .......kk....... ....kkkkkkkk.... .kkk..kkkk..kkk.
......kkkk...... ......kwsk...... ....kyyyyook.... k111kkkwskkk111k
......kwsk...... .....kksgkk..... ....koooommk.... kwsssskssksssssk
..kk..ksgk..kk.. .kk..kLsgMk..kk. .....kwssgk..... ksijjgksgksjjigk
.k11kkksgkkk11k. k11kkLMsgMDkk11k .....kwssgk..... ksjjgkksgkksjjgk
.k22LLksgkLL22k. k22gkLMwwMDkg22k .kk..kyyook..kk. kgggkLLLLLMkgggk
.k33LMksgkMM33k. k33kkLwwwwDkk33k k11kkkwssgkkk11k kwskLLMMMMMDkwsk
.k11MkkkkkkM11k. .kk.kwwMMwwk.kk. k22LLkwssgkLM22k ksjkLMMwsMMDksgk
.k22MkLLLMkM22k. ....kwMMMMwk.... k33LMkwssgkMM33k ksjkLMMsgMMDksgk
.k33MkLMMDkM33k. .kkkkLMwwMDkkkk. k11MkyyyyyokM11k kggkLMMMMMMDkggk
.k11MkLMMDkM11k. k11kLMwwwwMDk11k k22MkyLLMMokM22k kwskMMMMMMDDkwsk
.k22MkMDDDkM22k. k22gLwwMMwwDg22k k33MkyLMMDokM33k ksjjkDDDDDDksjgk
.k33MkkkkkkM33k. k33kLwMMMMwDk33k k11MkooooomkM11k ksijjkkkkkksjigk
.k11DDDDDDDD11k. k11kLMDkkDDDk11k k22MMkkkkkkMM22k kggggggggggggggk
..kkkkkkkkkkkk.. .kkkDDk..kDDkkk. k33DDDDDDDDDD33k k222kkkkkkkk222k
................ ....kk....kk.... .kkkkkkkkkkkkkk. .kkk........kkk.
"""

TARGET = """
.......kk.......
.....kkwskk.....
.kkkkMMsgMMkkkk.
k11MMMMMMMMMM11k
k2MMMwwwwwwMMM2k
k3MMwwwwwwwwMM3k
kMMwwwMMMMwwwMDk
kMMwwMMMMMMwwMDk
kMMwwMMwwMMwwMDk
kMMwwMMwwMMwwMDk
kMMwwMMMMMMwwMDk
kMMwwwMMMMwwwDDk
k1MMwwwwwwwwDD1k
k2MMDwwwwwwDDD2k
k33DDDDDDDDDD33k
.kkkkkkkkkkkkkk.
"""
