"""The labels that the checks give to the planted bugs of exercises 5 and 6.

They are in ROT13, as they are in the checks, so that nobody reads them by accident.
"""

import codecs


def _decoded(text: str) -> list[str]:
    return codecs.decode(text, "rot13").strip().split("\n")


LISTS_WRONG_MOVES = _decoded("""
zbirf bayl gur gbc pneq bs n fgnpx
ohvyqf ba n pneq bs gur fnzr pbybe
ohvyqf ba nal uvture pneq bs gur bgure pbybe
yrgf nal pneq tb gb na rzcgl fgnpx
arire zbirf n xvat gb na rzcgl fgnpx
fraqf abguvat ohg nprf gb gur sbhaqngvbaf
fraqf n pbirerq pneq gb vgf sbhaqngvba
zbirf n pneq bagb gur gbc bs vgf bja fgnpx
zbirf snpr-qbja pneqf
yvfgf bayl bar zbir sbe rnpu pneq
""")
MAKES_WRONG_BOARD = _decoded("""
yrnirf n pbcl bs gur zbirq pneqf oruvaq
arire gheaf hc n snpr-qbja pneq
ybfrf gur pneqf gung ynl ba gur zbirq pneq
chgf gur zbirq pneqf qbja va erirefr beqre
gheaf hc n pneq gung vf fgvyy pbirerq ol n snpr-hc bar
gheaf hc gur obggbz snpr-qbja pneq vafgrnq bs gur gbc bar
gheaf hc ab pneq nsgre n zbir gb n sbhaqngvba
ybfrf gur pneqf gung jrer nyernql ba n sbhaqngvba
ybfrf gur snpr-qbja pneqf bs gur fgnpx gung vf zbirq bagb
qbrf abguvat jura gur zbir vf gb na rzcgl fgnpx
""")
MISSES_A_VERSION = [
    f"misses a version that {bug}" for bug in [*LISTS_WRONG_MOVES, *MAKES_WRONG_BOARD]
]
