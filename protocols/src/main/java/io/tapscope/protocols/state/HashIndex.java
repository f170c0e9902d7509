package io.tapscope.protocols.state;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;

/** Numbers under their 32-bit hashes, with linear probing. It never looks at what they stand for. */
final class HashIndex {
    private final Allocator allocator;
    private long entries;
    private int bits = 10;
    private int size;

    HashIndex(Allocator allocator) {
        this.allocator = allocator;
        entries = newEntries();
    }

    int home(int hash) {
        return hash >>> (Integer.SIZE - bits);
    }

    /** The first place from this one on that has the hash or is empty. */
    int seek(int hash, int from) {
        int place = from & mask();
        for (long entry = entry(place); entry != 0 && hashOf(entry) != hash; entry = entry(place)) {
            place = (place + 1) & mask();
        }
        return place;
    }

    /** -1 if the place is empty. */
    int number(int place) {
        return (int) entry(place) - 1;
    }

    void add(int hash, int number) {
        if (++size > mask() / 2) {
            grow();
        }
        insert((long) hash << Integer.SIZE | (number + 1));
    }

    void remove(int hash, int number) {
        int hole = seek(hash, home(hash));
        while (number(hole) != number) {
            hole = seek(hash, hole + 1);
        }
        for (int place = (hole + 1) & mask(); entry(place) != 0; place = (place + 1) & mask()) {
            if (((place - home(hashOf(entry(place)))) & mask()) >= ((place - hole) & mask())) {
                put(hole, entry(place));
                hole = place;
            }
        }
        put(hole, 0);
        size--;
    }

    private void insert(long entry) {
        int place = home(hashOf(entry));
        while (entry(place) != 0) {
            place = (place + 1) & mask();
        }
        put(place, entry);
    }

    private void grow() {
        long old = entries;
        long bytes = (long) Long.BYTES << bits++;
        entries = newEntries();
        for (long at = old; at < old + bytes; at += Long.BYTES) {
            if (Memory.word(at) != 0) {
                insert(Memory.word(at));
            }
        }
        allocator.free(old);
    }

    private long newEntries() {
        long fresh = allocator.allocate((long) Long.BYTES << bits);
        Memory.zero(fresh, (long) Long.BYTES << bits);
        return fresh;
    }

    private int mask() {
        return (1 << bits) - 1;
    }

    private long entry(int place) {
        return Memory.word(entries + (long) place * Long.BYTES);
    }

    private void put(int place, long entry) {
        Memory.putWord(entries + (long) place * Long.BYTES, entry);
    }

    private static int hashOf(long entry) {
        return (int) (entry >>> Integer.SIZE);
    }
}
