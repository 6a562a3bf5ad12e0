/* The search of _solver_py.py, compiled. It uses the same layouts and gives the same answers.
 *
 * Every call holds the GIL, which is what guards the table. A call takes milliseconds at most. */
#define Py_LIMITED_API 0x030B0000
#include <Python.h>
#include <stdint.h>

enum { SUITS = 4, RANKS = 13, LAYOUT_BITS = RANKS + 1, TABLE_BITS = 17 };

/* Leads are tried in this order, which visits a quarter fewer positions than suit by suit. */
enum { SURE_WINNER, BEATABLE, NOT_FOLLOWED, LEAD_KINDS };

/* The tricks that one player is sure of in a suit. */
typedef struct {
  uint8_t run;      /* If the player can draw trumps and then cash this suit. */
  uint8_t followed; /* Top cards to which the other player must follow suit. */
  uint8_t as_trumps;
  uint8_t draws_trumps;
} Sure;

typedef struct {
  uint16_t turned; /* The layout when the other player leads. */
  /* Masks of places. Neighbours in one hand are equals, so only the lowest of them is set. */
  uint16_t leads[LEAD_KINDS], replies;
  Sure leader, follower;
} Facts;

/* The trump suit's layout, then the side suits'. */
typedef struct {
  int suit[SUITS];
} Position;

static Facts facts[1 << LAYOUT_BITS];
/* In each entry: a position, then the most and the fewest tricks that its leader can have. */
static uint64_t table[1 << TABLE_BITS];

static int lowest(int mask) { return mask & -mask; }

static int without(int layout, int card) {
  return (layout >> 1 & ~(card - 1)) | (layout & (card - 1));
}

static Sure sure_tricks(int layout, int on_lead) {
  int mine = 0, theirs = 0, top = 0, unbeatable = 0;
  for (; layout > 1; layout >>= 1) {
    if (layout & 1) {
      mine++, top++, unbeatable++;
    } else {
      theirs++, top = 0, unbeatable -= unbeatable > 0;
    }
  }
  int exhausts = top >= theirs;
  /* The follower needs a spare trump, with which to ruff and gain the lead. */
  int draws = exhausts && (on_lead || mine > theirs);
  Sure sure = {(uint8_t)(exhausts ? mine : top), (uint8_t)(exhausts ? theirs : top),
               (uint8_t)(draws ? mine : unbeatable), (uint8_t)draws};
  return sure;
}

static void learn_facts(void) {
  for (int end = 1; end < 1 << LAYOUT_BITS; end *= 2) {
    for (int layout = end; layout < 2 * end; layout++) {
      Facts *f = &facts[layout];
      int distinct = ((layout ^ layout << 1) | 1) & (end - 1);
      f->turned = (uint16_t)(layout ^ (end - 1));
      f->replies = (uint16_t)(distinct & ~layout);
      for (int cards = distinct & layout; cards; cards &= cards - 1) {
        int card = lowest(cards);
        int kind = !f->replies ? NOT_FOLLOWED : f->replies < card ? SURE_WINNER : BEATABLE;
        f->leads[kind] |= (uint16_t)card;
      }
      f->leader = sure_tricks(layout, 1);
      f->follower = sure_tricks(f->turned, 0);
    }
  }
}

static int total(const Sure *trumps, const Sure *a, const Sure *b, const Sure *c) {
  int runs = a->run + b->run + c->run, followed = a->followed + b->followed + c->followed;
  return trumps->as_trumps + (trumps->draws_trumps ? runs : followed);
}

static int search(int trumps, int a, int b, int c, int size, int need);

/* Whether the leader takes at least `need` of the `size` tricks left. */
static inline int takes(int trumps, int a, int b, int c, int size, int need) {
  const Facts *t = &facts[trumps], *x = &facts[a], *y = &facts[b], *z = &facts[c];
  if (need <= total(&t->leader, &x->leader, &y->leader, &z->leader)) return 1;
  if (need > size - total(&t->follower, &x->follower, &y->follower, &z->follower)) return 0;
  return search(trumps, a, b, c, size, need);
}

static int leader_takes(const Position *p, int size, int need) {
  return takes(p->suit[0], p->suit[1], p->suit[2], p->suit[3], size, need);
}

/* The same, if the follower has just won a trick and so leads. */
static int loser_takes(const Position *p, int size, int need) {
  return !takes(facts[p->suit[0]].turned, facts[p->suit[1]].turned, facts[p->suit[2]].turned,
                facts[p->suit[3]].turned, size, size - need + 1);
}

/* Whether that lead takes `need` tricks against every reply. */
static int lead_takes(Position p, int suit, int led, int size, int need) {
  int layout = p.suit[suit], replies = facts[layout].replies, left = size - 1;
  for (int wins = replies & -led; wins; wins &= wins - 1) {
    p.suit[suit] = without(without(layout, lowest(wins)), led);
    if (!loser_takes(&p, left, need)) return 0;
  }
  for (int losses = replies & (led - 1); losses; losses &= losses - 1) {
    p.suit[suit] = without(without(layout, led), lowest(losses));
    if (!leader_takes(&p, left, need - 1)) return 0;
  }
  if (replies) return 1;
  p.suit[suit] = without(layout, led);
  for (int other = 0; other < SUITS; other++) {
    int whole = p.suit[other];
    for (int cards = facts[whole].replies; cards; cards &= cards - 1) {
      p.suit[other] = without(whole, lowest(cards));
      if (!(other ? leader_takes(&p, left, need - 1) : loser_takes(&p, left, need))) return 0;
    }
    p.suit[other] = whole;
  }
  return 1;
}

static int some_lead_takes(Position p, int size, int need) {
  for (int kind = 0; kind < LEAD_KINDS; kind++) {
    for (int n = 1; n <= SUITS; n++) {
      int suit = n % SUITS;
      for (int cards = facts[p.suit[suit]].leads[kind]; cards; cards &= cards - 1) {
        if (lead_takes(p, suit, lowest(cards), size, need)) return 1;
      }
    }
  }
  return 0;
}

static void order(int *high, int *low) {
  int a = *high, b = *low;
  *high = a > b ? a : b;
  *low = a > b ? b : a;
}

static int search(int trumps, int a, int b, int c, int size, int need) {
  /* The side suits are interchangeable. */
  order(&a, &b), order(&b, &c), order(&a, &b);
  uint64_t key = (uint64_t)(trumps << LAYOUT_BITS | a) << 2 * LAYOUT_BITS |
                 (uint64_t)(b << LAYOUT_BITS | c);
  uint64_t *entry = &table[key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - TABLE_BITS)];
  int fewest = 0, most = size;
  if (*entry >> 8 == key) {
    fewest = (int)(*entry & 15), most = (int)(*entry >> 4 & 15);
    if (need <= fewest || need > most) return need <= fewest;
  }
  Position p = {{trumps, a, b, c}};
  int found = some_lead_takes(p, size, need);
  *entry = key << 8 | (uint64_t)(found ? most << 4 | need : (need - 1) << 4 | fewest);
  return found;
}

/* Reads two masks, a trump from 0 to 3, and perhaps `need`. Returns a hand's size, or -1. */
static int read_position(PyObject *arguments, const char *format, Position *p, int *need) {
  long long leader, follower;
  int trump, sizes[2] = {0, 0};
  if (!PyArg_ParseTuple(arguments, format, &leader, &follower, &trump, need)) return -1;
  if (leader < 0 || follower < 0 || (leader | follower) >> SUITS * RANKS || leader & follower ||
      trump < 0 || trump >= SUITS) {
    PyErr_SetString(PyExc_ValueError, "not two hands and a trump suit");
    return -1;
  }
  for (int suit = 0; suit < SUITS; suit++) {
    int layout = 1;
    for (int place = RANKS * (suit + 1) - 1; place >= RANKS * suit; place--) {
      int mine = (int)(leader >> place & 1), theirs = (int)(follower >> place & 1);
      layout = layout << (mine | theirs) | mine;
      sizes[0] += mine, sizes[1] += theirs;
    }
    p->suit[(suit - trump + SUITS) % SUITS] = layout;
  }
  if (sizes[0] != sizes[1] || sizes[0] > RANKS) {
    PyErr_SetString(PyExc_ValueError, "the hands must be the same size, of at most 13 cards");
    return -1;
  }
  return sizes[0];
}

static PyObject *py_takes(PyObject *module, PyObject *arguments) {
  Position p;
  int need, size = read_position(arguments, "LLii", &p, &need);
  (void)module;
  return size < 0 ? NULL : PyBool_FromLong(leader_takes(&p, size, need));
}

static PyObject *py_tricks(PyObject *module, PyObject *arguments) {
  Position p;
  int size = read_position(arguments, "LLi", &p, NULL), tricks = (size + 1) / 2;
  (void)module;
  if (size < 0) return NULL;
  if (leader_takes(&p, size, tricks)) {
    while (leader_takes(&p, size, tricks + 1)) tricks++;
  } else {
    do tricks--;
    while (!leader_takes(&p, size, tricks));
  }
  return PyLong_FromLong(tricks);
}

static PyMethodDef methods[] = {
    {"takes", py_takes, METH_VARARGS, NULL},
    {"tricks", py_tricks, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static struct PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "_solver_c", NULL, -1, methods, NULL, NULL, NULL, NULL,
};

PyMODINIT_FUNC PyInit__solver_c(void) {
  learn_facts();
  return PyModule_Create(&definition);
}
