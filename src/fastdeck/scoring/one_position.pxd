cdef object score_one(cards, game)
cdef object category_of(score, game)
