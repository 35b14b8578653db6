"""What stands before a number in the HUD."""

NAMES = ("base", "flags", "left")
ICONS = """
LL.LLL.LL syyy..... ....w....
LL.LLL.LL syyyyyooy ....w....
LLLLLLLLL syyyyyoy. ss.LwL.ss
.LLLLLLL. syyyyyooy ggLLwLLgg
.LLLLLLL. s...yyoo. ssLMMMLss
.LLLkLLL. s........ ggLMMMLgg
.LLkkkLL. s........ ssLMMMLss
.LLkkkLL. s........ ggLLLLLgg
LLLkkkLLL s........ ss.....ss
"""
