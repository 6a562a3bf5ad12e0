// Scores the hands at the end of stage one, for training only.
//
// This is the search of gwhist.solver, with the same layouts, made fast enough for millions of
// hands. It cuts one corner: a follower tries only its cheapest winner and its cheapest loser.
#include <stdint.h>

enum { LAYOUTS = 1 << 14, TABLE_BITS = 18 };

typedef struct { uint16_t rest, win, loss; } Lead;  // 0: the follower has no such reply.
typedef struct {
  uint16_t turned, discard;
  int8_t leads, exhausts, run, followed, unbeatable, unbeatable_against;
  Lead lead[7];
} Facts;

static Facts facts[LAYOUTS];
static uint64_t table[1 << TABLE_BITS];  // A position's key, its most tricks and its fewest.

static int length(int layout) { return 31 - __builtin_clz(layout); }
static int turned(int layout) { return layout ^ ((1 << length(layout)) - 1); }
static int without(int layout, int n) { return layout >> (n + 1) << n | (layout & ((1 << n) - 1)); }

static int unbeatable(int layout) {
  int exposed = 0;
  for (int n = 0; n < length(layout); n++) exposed += layout >> n & 1 ? 1 : -(exposed > 0);
  return exposed;
}

__attribute__((constructor)) static void learn_facts(void) {
  for (int layout = 1; layout < LAYOUTS; layout++) {
    Facts *f = &facts[layout];
    int size = length(layout), mine = __builtin_popcount(layout) - 1, theirs = size - mine;
    int low = __builtin_ctz(~layout), top = 0;
    while (top < size && layout >> (size - 1 - top) & 1) top++;
    f->turned = turned(layout);
    f->discard = theirs ? without(layout, low) : 0;
    f->exhausts = top >= theirs;
    f->run = f->exhausts ? mine : top;
    f->followed = f->exhausts ? theirs : top;
    f->unbeatable = unbeatable(layout);
    f->unbeatable_against = unbeatable(f->turned);
    for (int n = size - 1; n >= 0; n--) {
      if (!(layout >> n & 1) || (n && layout >> (n - 1) & 1)) continue;
      int above = n + __builtin_ctz(~(layout >> n)), rest = without(layout, n);
      f->lead[f->leads++] = (Lead){
          rest, above < size ? turned(without(rest, above - 1)) : 0,
          low < n ? without(rest, low) : 0};
    }
  }
}

static int takes(int t, int a, int b, int c, int size, int need);

static int side_lead_takes(int t, int led, int x, int y, int size, int need) {
  Facts *tf = &facts[t], *xf = &facts[x], *yf = &facts[y];
  int left = size - 1, to_stop = size - need;
  for (Lead *l = facts[led].lead; l < facts[led].lead + facts[led].leads; l++) {
    if (l->win || l->loss) {
      if (l->win && takes(tf->turned, l->win, xf->turned, yf->turned, left, to_stop)) continue;
      if (l->loss && !takes(t, l->loss, x, y, left, need - 1)) continue;
    } else {
      if (tf->discard &&
          takes(turned(tf->discard), turned(l->rest), xf->turned, yf->turned, left, to_stop))
        continue;
      if (xf->discard && !takes(t, l->rest, xf->discard, y, left, need - 1)) continue;
      if (yf->discard && !takes(t, l->rest, x, yf->discard, left, need - 1)) continue;
    }
    return 1;
  }
  return 0;
}

static int trump_lead_takes(int t, int a, int b, int c, int size, int need) {
  Facts *af = &facts[a], *bf = &facts[b], *cf = &facts[c];
  int left = size - 1, to_stop = size - need;
  for (Lead *l = facts[t].lead; l < facts[t].lead + facts[t].leads; l++) {
    if (l->win || l->loss) {
      if (l->win && takes(l->win, af->turned, bf->turned, cf->turned, left, to_stop)) continue;
      if (l->loss && !takes(l->loss, a, b, c, left, need - 1)) continue;
    } else {
      if (af->discard && !takes(l->rest, af->discard, b, c, left, need - 1)) continue;
      if (bf->discard && !takes(l->rest, a, bf->discard, c, left, need - 1)) continue;
      if (cf->discard && !takes(l->rest, a, b, cf->discard, left, need - 1)) continue;
    }
    return 1;
  }
  return 0;
}

static void order(int *high, int *low) {
  int a = *high, b = *low;
  *high = a > b ? a : b;
  *low = a > b ? b : a;
}

static int takes(int t, int a, int b, int c, int size, int need) {
  Facts *tf = &facts[t], *af = &facts[a], *bf = &facts[b], *cf = &facts[c];
  int most = size - tf->unbeatable_against;
  int fewest = tf->exhausts ? tf->run + af->run + bf->run + cf->run
                            : tf->unbeatable + af->followed + bf->followed + cf->followed;
  if (need <= fewest || need > most) return need <= fewest;

  order(&a, &b), order(&b, &c), order(&a, &b);
  uint64_t key = (uint64_t)t << 42 | (uint64_t)a << 28 | (uint64_t)b << 14 | c;
  uint64_t *entry = &table[key * 0x9E3779B97F4A7C15u >> (64 - TABLE_BITS)];
  if (*entry >> 8 == key) fewest = *entry & 15, most = *entry >> 4 & 15;
  if (need <= fewest || need > most) return need <= fewest;

  int found = side_lead_takes(t, a, b, c, size, need) || side_lead_takes(t, b, a, c, size, need) ||
              side_lead_takes(t, c, a, b, size, need) || trump_lead_takes(t, a, b, c, size, need);
  *entry = key << 8 | (found ? most << 4 | need : (need - 1) << 4 | fewest);
  return found;
}

// Takes masks of shape (4, hands). Gives the leader's tricks, clipped to between 5 and 8.
void leader_tricks(int hands, const int16_t *leader, const int16_t *follower, int16_t *tricks) {
  for (int hand = 0; hand < hands; hand++) {
    int s[4];
    for (int suit = 0; suit < 4; suit++) {
      int mine = leader[suit * hands + hand], all = mine | follower[suit * hands + hand];
      for (s[suit] = 1; all; all >>= 1, mine >>= 1)
        if (all & 1) s[suit] = 2 * s[suit] + (mine & 1);
    }
    int wins = takes(s[0], s[1], s[2], s[3], 13, 7);
    tricks[hand] = 5 + 2 * wins + takes(s[0], s[1], s[2], s[3], 13, 6 + 2 * wins);
  }
}
