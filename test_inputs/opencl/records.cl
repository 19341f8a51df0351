// Structs by value, a packed one, a linked list in private memory, and a constant table.
typedef struct { char tag; long weight; short parts[3]; } Record;
typedef struct __attribute__((packed)) { char tag; int value; } Packed;
typedef struct Link { private struct Link *next; int value; } Link;

constant int primes[5] = {2, 3, 5, 7, 11};

__attribute__((noinline)) Record heavier(Record record, int by) {
    record.weight += by;
    record.parts[by & 1] = by;
    return record;
}

kernel void run(global int *out, global const int *in) {
    size_t i = get_global_id(0);
    Record light = {1, in[i], {4, 5, 6}}, heavy = heavier(light, primes[i % 5]);
    Link last = {0, heavy.parts[1]}, first = {&last, heavy.weight - light.weight};
    int sum = ((global const Packed *)in)[i / 2].value & 0xff;
    for (private Link *link = &first; link; link = link->next) sum = sum * 31 + link->value;
    switch (in[i]) {
        case 0: sum = -sum; break;
        case 10: sum += 100;
        default: sum ^= 5;
    }
    out[i] = sum;
}
