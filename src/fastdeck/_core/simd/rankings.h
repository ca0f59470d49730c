/* From a game's rules to the code that values its hands. */
#include "values.h"

#include "high.h"
#include "lowball.h"
#include "omaha.h"

/* By ranking and seat. */
typedef hand_value table_values[FD_MOST_RANKINGS][FD_MOST_SEATS];

OUTLINE void value_high(const fd_rules *rules, const uint8_t *const *columns, int lane,
                        hand_value *values) {
    const int cards = rules->hole + rules->board;
    if (cards == 7)
        value_any_five(rules, columns, lane, values, 2);
    else if (cards == 6)
        value_any_five(rules, columns, lane, values, 1);
    else
        value_any_five(rules, columns, lane, values, 0);
}

/* A high ranking, or deuce-to-seven, must be the rules' first. */
OUTLINE void value_by(const fd_rules *rules, fd_order order, const uint8_t *const *columns,
                      int lane, hand_value *values) {
    switch (order) {
    case FD_HIGH:
    case FD_SHORT_DECK:
        if (rules->own)
            value_omaha(rules, columns, lane, values);
        else
            value_high(rules, columns, lane, values);
        break;
    case FD_ACE_TO_FIVE:
    case FD_EIGHT_OR_BETTER: value_lows(rules, order, columns, lane, values); break;
    case FD_DEUCE_TO_SEVEN:
        value_high(rules, columns, lane, values);
        for (int seat = 0; seat < rules->seats; seat++) values[seat] = upside_down(values[seat]);
        break;
    case FD_BADUGI:
        for (int seat = 0; seat < rules->seats; seat++) {
            const uint8_t *own[4];
            for (int i = 0; i < 4; i++)
                own[i] = columns[i + (i < rules->hole ? seat : rules->seats - 1) * rules->hole];
            values[seat] = badugi(own, lane);
        }
    }
}

/* Each seat's hands in the WIDE_LANES deals from `lane` on. */
INLINE void value_seats(const fd_rules *rules, const uint8_t *const *columns, int lane,
                        table_values values) {
    if (rules->rankings[0].order == FD_HIGH && !rules->own) /* the commonest, with the least ado */
        value_high(rules, columns, lane, values[0]);
    else
        value_by(rules, rules->rankings[0].order, columns, lane, values[0]);
    if (rules->ranking_count > 1)
        value_by(rules, rules->rankings[1].order, columns, lane, values[1]);
}

INLINE uint16_t score_of(const fd_ranking *ranking, uint16_t major, uint16_t minor) {
    return ranking->ladder[(size_t)ranking->rung[major] + ranking->colex[minor]];
}
