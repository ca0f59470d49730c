/* From a game's rules to the code that values its hands. */
#include "values.h"

#include "high.h"

/* By ranking and seat. */
typedef hand_value table_values[FD_MOST_RANKINGS][FD_MOST_SEATS];

INLINE void value_high(const fd_rules *rules, const uint8_t *const *columns, int lane,
                       hand_value *values) {
    const int cards = rules->hole + rules->board;
    if (rules->own)
        value_omaha(rules, columns, lane, values);
    else if (cards == 7)
        value_any_five(rules, columns, lane, values, 2);
    else if (cards == 6)
        value_any_five(rules, columns, lane, values, 1);
    else
        value_any_five(rules, columns, lane, values, 0);
}

/* Each seat's hand in the WIDE_LANES deals from `lane` on. */
OUTLINE void value_seats(const fd_rules *rules, const uint8_t *const *columns, int lane,
                         table_values values) {
    value_high(rules, columns, lane, values[0]);
}

INLINE uint16_t score_of(const fd_ranking *ranking, uint16_t major, uint16_t minor) {
    return ranking->ladder[ranking->rung[major] + ranking->colex[minor]];
}
