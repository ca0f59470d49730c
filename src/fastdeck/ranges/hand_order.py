HAND_ORDER = ["AA", "KK", "QQ", "JJ", "TT"]
