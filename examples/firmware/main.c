#include "model.h"

#include <stdio.h>

void predict(unsigned char *arena, const float *input, float *scores);

static _Alignas(MEMLINT_PREDICT_ARENA_ALIGNMENT) unsigned char arena
    [MEMLINT_PREDICT_ARENA_BYTES];

int main(void) {
  const float input[4] = {1, 2, 3, 4};
  float scores[4];
  predict(arena, input, scores);
  printf("%g %g %g %g\n", scores[0], scores[1], scores[2], scores[3]);
  return 0;
}
