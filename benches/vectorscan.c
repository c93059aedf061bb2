// A yardstick for compare.py: which patterns match each text, on one core. Prints the median seconds.
// Usage: vectorscan PATTERNS TEXTS. Patterns stand one on a line, and texts end with a zero byte.
#include <hs/hs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_PATTERNS = 4096, ROUNDS = 9 };

static char *read_file(const char *path, size_t *length) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END)) exit(2);
    *length = ftell(file);
    char *bytes = calloc(*length + 1, 1);
    rewind(file);
    if (!bytes || fread(bytes, 1, *length, file) != *length) exit(2);
    return bytes;
}

static int count(unsigned id, unsigned long long from, unsigned long long to, unsigned flags, void *hits) {
    ++*(long *)hits;
    return 0;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static int ascending(const void *a, const void *b) {
    return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b);
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    const char *patterns[MOST_PATTERNS];
    unsigned flags[MOST_PATTERNS], ids[MOST_PATTERNS], number = 0;
    size_t length;
    for (char *line = strtok(read_file(argv[1], &length), "\n"); line && number < MOST_PATTERNS; line = strtok(NULL, "\n")) {
        patterns[number] = line;
        flags[number] = HS_FLAG_CASELESS | HS_FLAG_SINGLEMATCH;
        ids[number] = number;
        number++;
    }
    hs_database_t *database;
    hs_compile_error_t *error;
    hs_scratch_t *scratch = NULL;
    if (hs_compile_multi(patterns, flags, ids, number, HS_MODE_BLOCK, NULL, &database, &error)) {
        fprintf(stderr, "%s\n", error->message);
        return 2;
    }
    if (hs_alloc_scratch(database, &scratch)) return 2;

    char *texts = read_file(argv[2], &length);
    double seconds[ROUNDS];
    long hits = 0;
    for (int round = 0; round < ROUNDS; round++) {
        seconds[round] = 0;
        for (size_t at = 0, size; at < length; at += size + 1) {
            size = strlen(texts + at);
            double started = now();
            if (hs_scan(database, texts + at, size, 0, scratch, count, &hits)) return 2;
            seconds[round] += now() - started;
        }
    }
    qsort(seconds, ROUNDS, sizeof *seconds, ascending);
    printf("%f %ld\n", seconds[ROUNDS / 2], hits / ROUNDS);
}
