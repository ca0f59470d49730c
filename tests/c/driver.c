/* Runs the C in _core/simd without Python, so that it can run under an emulator.
 * Requests and answers are raw 64-bit numbers, since text takes seconds there. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

static uint64_t next(void) {
    static uint64_t numbers[4096]; /* a call to fread for each is slow under an emulator */
    static size_t at, count;
    if (at == count) at = 0, count = fread(numbers, sizeof *numbers, 4096, stdin);
    if (!count) exit(2);
    return numbers[at++];
}

static void put(uint64_t number) { fwrite(&number, sizeof number, 1, stdout); }

/* A count, and then that many values of `width` bytes. */
static void *next_array(size_t width, int *count) {
    const int length = (int)next();
    uint8_t *bytes = malloc(length * width + 1);
    for (int i = 0; i < length; i++) {
        const uint64_t value = next();
        if (width == 1) bytes[i] = (uint8_t)value;
        if (width == 2) ((uint16_t *)bytes)[i] = (uint16_t)value;
    }
    if (count) *count = length;
    return bytes;
}

static fd_plan next_plan(void) {
    fd_plan plan;
    for (int i = 0; i < 4; i++) plan.source.key[i] = next();
    plan.source.purpose = (uint32_t)next();
    plan.depth = (int)next();
    plan.deck = next_array(1, &plan.source.size);
    plan.places = next_array(2, &plan.width);
    plan.pinned = next_array(2, &plan.pins);
    plan.pins_copies = plan.pins && plan.source.size > FD_PACK;
    return plan;
}

static fd_rules next_rules(void) {
    fd_rules rules;
    rules.seats = (int)next();
    rules.hole = (int)next();
    rules.board = (int)next();
    rules.own = (int)next();
    rules.lowest_card = (int)next();
    rules.flushes_only = 1;
    rules.table = NULL;
    rules.ranking_count = (int)next();
    for (int r = 0; r < rules.ranking_count; r++) {
        rules.rankings[r].order = (fd_order)next();
        rules.rankings[r].rung = next_array(2, NULL);
        rules.rankings[r].colex = next_array(2, NULL);
        rules.rankings[r].ladder = next_array(2, NULL);
        int steps;
        rules.rankings[r].steps = next_array(2, &steps);
        if (!steps) rules.rankings[r].steps = NULL;
    }
    rules.are_scores = 0;
    return rules;
}

static void deal(const fd_kernel *kernel) {
    const fd_plan plan = next_plan();
    const uint64_t start = next();
    const int count = (int)next();
    const fd_rows pins = {next_array(1, NULL), plan.pins, 1};
    uint8_t *out = calloc(count, plan.width);
    put(kernel->deal(&plan, start, count, pins, (fd_output){out, plan.width, 1}));
    for (int i = 0; i < count * plan.width; i++) put(out[i]);
}

/* Deals into columns; and then those, copied into rows. */
static void columns(const fd_kernel *kernel) {
    const fd_plan plan = next_plan();
    const int count = (int)next(), cards = count * plan.width;
    uint8_t *out = calloc(2, cards);
    kernel->deal(&plan, 0, count, (fd_rows){NULL, 0, 0}, (fd_output){out, 1, count});
    kernel->copy((fd_rows){out, 1, count}, plan.width, count, (fd_output){out + cards, plan.width, 1});
    for (int i = 0; i < 2 * cards; i++) put(out[i]);
}

static void score(const fd_kernel *kernel) {
    const fd_rules rules = next_rules();
    int cards;
    const fd_rows hands = {next_array(1, &cards), rules.hole, 1};
    const int count = cards / rules.hole;
    uint16_t *scores = calloc(count, sizeof *scores);
    put(kernel->score(&rules, hands, count, 1, scores));
    for (int i = 0; i < count; i++) put(scores[i]);
}

/* For each row and seat: its score by each ranking, and its outcome. */
static void showdown(const fd_kernel *kernel) {
    const fd_rules rules = next_rules();
    const size_t held = rules.seats * rules.hole, width = held + rules.board;
    int cards;
    const uint8_t *rows = next_array(1, &cards);
    const int count = cards / (int)width;
    const fd_rows hands = {rows, width, 1}, board = {rows + held, width, 1};
    uint16_t *values = calloc(count / FD_WIDEST + 1, fd_values_size(&rules) * sizeof *values);
    uint16_t outcomes[FD_MOST_SEATS][FD_WIDEST];
    put(kernel->value(&rules, hands, board, count, values));
    uint16_t *scores = calloc(count * rules.seats, sizeof *scores);
    double *shares = calloc(count * rules.seats, sizeof *shares);
    if (rules.rankings[0].steps && kernel->to_scores)
        kernel->to_scores(&rules, values, count, scores, count);
    if (rules.ranking_count == 1)
        kernel->share_out(&rules, values, count, 0, (char *)shares, count * sizeof *shares);
    for (int i = 0; i < count; i++) {
        const uint16_t *group = values + i / FD_WIDEST * fd_values_size(&rules);
        if (i % FD_WIDEST == 0) kernel->settle(&rules, group, FD_WIDEST, outcomes[0]);
        for (int seat = 0; seat < rules.seats; seat++) {
            for (int r = 0; r < rules.ranking_count; r++) {
                const fd_ranking *tables = &rules.rankings[r];
                const uint16_t *major = group + (r * rules.seats + seat) * fd_hand_size(&rules);
                major += i % FD_WIDEST;
                if (tables->steps && kernel->to_scores)
                    put(scores[seat * count + i]);
                else
                    put(tables->ladder[tables->rung[major[0]] + tables->colex[major[FD_WIDEST]]]);
            }
            const int outcome = outcomes[seat][i % FD_WIDEST];
            if (rules.ranking_count == 1 && shares[seat * count + i] != (outcome ? 1.0 / outcome : 0))
                exit(3);
            put(outcome);
        }
    }
}

static fd_pots one_pot(const fd_rules *rules) {
    static uint32_t everyone;
    const fd_pots pots = {1, &everyone, calloc(rules->seats * fd_outcomes(rules), 8)};
    everyone = (1u << rules->seats) - 1;
    return pots;
}

static void put_tallies(const fd_rules *rules, const fd_pots *pots) {
    for (int i = 0; i < rules->seats * fd_outcomes(rules); i++) put(pots->tallies[i]);
}

static void play(const fd_kernel *kernel) {
    const fd_plan plan = next_plan();
    const fd_rules rules = next_rules();
    const fd_rows no_pins = {NULL, 0, 0};
    const fd_pots pots = one_pot(&rules);
    put(kernel->play(&plan, &rules, 0, (int)next(), no_pins, &pots));
    put_tallies(&rules, &pots);
}

/* A row, and FD_WIDEST cards and weights for its last column. */
static void play_out(const fd_kernel *kernel) {
    const fd_rules rules = next_rules();
    const fd_pots pots = one_pot(&rules);
    int last;
    const uint8_t *row = next_array(1, &last), *cards = next_array(1, NULL);
    last--;
    const fd_runouts runouts = {row, FD_WIDEST, 1, &last, &cards, next_array(2, NULL)};
    kernel->play_out(&rules, &runouts, &pots);
    put_tallies(&rules, &pots);
}

static void pcg(void) {
    const uint64_t state = next();
    fd_pcg stream = fd_pcg_from(state, next());
    for (uint64_t left = next(); left; left--) put(fd_next_word(&stream));
}

static void words(const fd_kernel *kernel) {
    uint32_t out[128];
    const uint64_t state = next();
    kernel->words(fd_pcg_from(state, next()), 128, out);
    for (int i = 0; i < 128; i++) put(out[i]);
}

static void tally(const fd_kernel *kernel) {
    static uint8_t sums[2 * FD_MOST_TALLIED];
    const int limit = (int)next(), width = (int)next();
    int entries, cards;
    const uint8_t *values = next_array(1, &entries);
    const fd_rows hands = {next_array(1, &cards), width, 1};
    const int tables = entries / FD_SMALL_DECK, count = cards / width;
    put(kernel->tally(values, tables, limit, hands, width, count, sums));
    for (int t = 0; t < tables; t++)
        for (int i = 0; i < count; i++) put(sums[t * FD_MOST_TALLIED + i]);
}

/* A first attempt: how many rows fail, which they are, and every row's cards. */
static void pick_hands(const fd_kernel *kernel) {
    enum { ROWS = 5 * FD_WIDEST };
    fd_range ranges[FD_MOST_SEATS];
    fd_pcg streams[FD_MOST_SEATS];
    uint64_t jumps[ROWS];
    uint8_t out[ROWS * 2 * FD_MOST_SEATS];
    int failed[ROWS];
    const int seats = (int)next(), count = (int)next();
    for (int k = 0; k < seats; k++) {
        const uint64_t state = next();
        streams[k] = fd_pcg_from(state, next());
        ranges[k].odds.outcomes = (uint32_t)next();
        ranges[k].odds.floor = (uint32_t)next();
        ranges[k].hands = next_array(2, NULL);
    }
    for (int i = 0; i < ROWS; i++) jumps[i] = fd_jump(i);
    const int failures = kernel->pick_hands(ranges, streams, seats, jumps, 1, failed, count, out);
    put(failures);
    for (int i = 0; i < failures; i++) put(failed[i]);
    for (int i = 0; i < 2 * seats * count; i++) put(out[i]);
}

static void reshuffle(const fd_kernel *kernel) {
    const uint32_t k = 0;
    fd_piles piles = {.source = {.purpose = 11}, .k = &k, .cards = {.step = 1}};
    int cards;
    for (int i = 0; i < 4; i++) piles.source.key[i] = next();
    piles.cards.stride = piles.width = (int)next();
    uint8_t *rows = next_array(1, &cards);
    piles.cards.cards = rows;
    piles.count = cards / piles.width;
    kernel->reshuffle(&piles, piles.width, rows);
    for (int i = 0; i < cards; i++) put(rows[i]);
}

static void philox(void) {
    uint64_t counter[4];
    for (int i = 0; i < 4; i++) counter[i] = next();
    const uint64_t key = next();
    fd_philox(counter, key, next());
    for (int i = 0; i < 4; i++) put(counter[i]);
}

static void odds(void) {
    const int size = (int)next();
    for (int slot = 0; slot * fd_draws_per_word(size) < size - 1; slot++) {
        put(fd_slot_odds(size, slot).outcomes);
        put(fd_slot_odds(size, slot).floor);
    }
}

/* Every one of the 2^32 words: how many outcomes the fair ones reach, and the fewest and the
 * most words that an outcome gets. */
static void exhaust(void) {
    const fd_odds rule = fd_slot_odds(52, 0);
    uint32_t *words = calloc(rule.outcomes, sizeof *words), word = 0, run = 0, last = 0;
    do {
        uint32_t rest = word, outcome = 0;
        for (uint32_t bound = 52; bound > 48; bound--)
            outcome = outcome * bound + fd_draw(&rest, bound);
        if (outcome != last) words[last] += run, run = 0, last = outcome;
        run += fd_is_fair(word, rule);
    } while (++word);
    words[last] += run;
    uint32_t fewest = UINT32_MAX, most = 0;
    for (uint32_t outcome = 0; outcome < rule.outcomes; outcome++) {
        if (words[outcome] < fewest) fewest = words[outcome];
        if (words[outcome] > most) most = words[outcome];
    }
    put(rule.outcomes), put(fewest), put(most);
}

int main(int argc, char **argv) {
    const char *request = argc > 1 ? argv[1] : "";
    const fd_kernel *kernel = NULL;
    for (int i = 0; argc > 2 && fd_kernel_at(i); i++)
        if (!strcmp(fd_kernel_at(i)->name, argv[2])) kernel = fd_kernel_at(i);
    if (!strcmp(request, "pcg")) pcg();
    else if (!strcmp(request, "philox")) philox();
    else if (!strcmp(request, "odds")) odds();
    else if (!strcmp(request, "exhaust")) exhaust();
    else if (kernel && !strcmp(request, "deal")) deal(kernel);
    else if (kernel && !strcmp(request, "columns")) columns(kernel);
    else if (kernel && !strcmp(request, "score")) score(kernel);
    else if (kernel && !strcmp(request, "play")) play(kernel);
    else if (kernel && !strcmp(request, "showdown")) showdown(kernel);
    else if (kernel && !strcmp(request, "play_out")) play_out(kernel);
    else if (kernel && !strcmp(request, "words")) words(kernel);
    else if (kernel && !strcmp(request, "tally")) tally(kernel);
    else if (kernel && !strcmp(request, "pick_hands")) pick_hands(kernel);
    else if (kernel && !strcmp(request, "reshuffle")) reshuffle(kernel);
    else return 2;
    return 0;
}
