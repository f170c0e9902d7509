package io.tapscope.protocols.state;

import static java.util.Objects.requireNonNull;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.protocol.Packet;
import io.tapscope.registry.protocol.Rows;
import io.tapscope.registry.state.Hashing;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/**
 * A record for each conversation: its first packet, some words for the decoder, and perhaps an object. A record is an
 * address. Each has a deadline, and those of one second fall due in the order in which they were queued for it.
 */
public final class Conversations<T> {
    private static final int NEXT = Packet.BYTES;
    private static final int HASH = NEXT + Long.BYTES;
    private static final int DEADLINE = HASH + Long.BYTES;
    /** The second under which it waits, which may be before its deadline; -1 if the record is free. */
    private static final int QUEUED = DEADLINE + Long.BYTES;

    private static final int NUMBER = QUEUED + Long.BYTES;
    private static final int WORDS = NUMBER + Long.BYTES;
    private static final int PAGE_RECORDS = 1024;
    /** Its share of the index, of a queue and of the list of objects. */
    private static final int OVERHEAD_BYTES = 32;

    private final Rows rows;
    private final Expiry expiry;
    private final int recordBytes;
    private final long seed = ThreadLocalRandom.current().nextLong();
    private final Packet first = new Packet();
    private final TreeMap<Long, Second> seconds = new TreeMap<>();
    private final List<@Nullable T> objects = new ArrayList<>();
    private long index;
    private int indexBits = 10;
    private long free;
    private int size;
    private int direction;

    /** Uses the loads that warm the cache, which the compiler would otherwise remove. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    public enum Cause {
        DEADLINE,
        NO_ROOM,
        END
    }

    /** The record goes afterwards, unless this moves a deadline that has come. */
    @FunctionalInterface
    public interface Expiry {
        void due(long record, long second, Cause cause);
    }

    private static final class Second {
        final LongArrayList records = new LongArrayList();
        int done;
    }

    public Conversations(Rows rows, int words, Expiry expiry) {
        this.rows = rows;
        this.expiry = expiry;
        recordBytes = WORDS + words * Long.BYTES;
        index = newIndex();
    }

    public static long get(long record, int word) {
        return Memory.word(record + WORDS + (long) word * Long.BYTES);
    }

    public static void set(long record, int word, long value) {
        Memory.putWord(record + WORDS + (long) word * Long.BYTES, value);
    }

    public static void add(long record, int word, long amount) {
        set(record, word, get(record, word) + amount);
    }

    public void foresee(Packet packet) {
        long record = Memory.word(bucket(packet.hash(seed)));
        record = record == 0 ? index : record;
        touched += Memory.word(record) + Memory.word(record + HASH) + Memory.word(record + recordBytes - Long.BYTES);
    }

    /** The record of a packet's conversation, or 0. A {@code salt} tells several between the same ports apart. */
    public long find(Packet packet, long salt) {
        long hash = hash(packet, salt);
        for (long record = Memory.word(bucket(hash)); record != 0; record = Memory.word(record + NEXT)) {
            if (Memory.word(record + HASH) == hash) {
                direction = packet.directionIn(first.at(record));
                if (direction >= 0) {
                    return record;
                }
            }
        }
        return 0;
    }

    /** Of the packet that was last found or added: 0 if it goes as the first one did, and otherwise 1. */
    public int direction() {
        return direction;
    }

    /** Adds a record whose words are 0. It may cost older ones their place. */
    public long open(Packet packet, long salt, long deadline) {
        makeRoom();
        if (++size > 1L << indexBits) {
            growIndex();
        }
        long record = free != 0 ? free : newPage();
        free = Memory.word(record + NEXT);
        rows.hold(recordBytes + OVERHEAD_BYTES, false);
        packet.copyTo(record);
        Memory.zeroRow(record + WORDS, recordBytes - WORDS);
        Memory.putWord(record + HASH, hash(packet, salt));
        link(record);
        Memory.putWord(record + DEADLINE, deadline);
        enqueue(record);
        direction = 0;
        return record;
    }

    public void expireAt(long record, long second) {
        Memory.putWord(record + DEADLINE, second);
        if (second < Memory.word(record + QUEUED)) {
            enqueue(record);
        }
    }

    /** Valid until the next call of any method. */
    public Packet first(long record) {
        return first.at(record);
    }

    public T attached(long record) {
        return requireNonNull(objects.get((int) Memory.word(record + NUMBER)));
    }

    public T attach(long record, T object) {
        objects.set((int) Memory.word(record + NUMBER), object);
        return object;
    }

    public void remove(long record) {
        long link = bucket(Memory.word(record + HASH));
        while (Memory.word(link) != record) {
            link = Memory.word(link) + NEXT;
        }
        Memory.putWord(link, Memory.word(record + NEXT));
        Memory.putWord(record + NEXT, free);
        Memory.putWord(record + QUEUED, -1);
        objects.set((int) Memory.word(record + NUMBER), null);
        free = record;
        size--;
        rows.hold(-recordBytes - OVERHEAD_BYTES, false);
    }

    /** Gives up the records that would expire first, while the decoder holds too much. */
    public void makeRoom() {
        while (rows.isFull() && !seconds.isEmpty()) {
            step(Cause.NO_ROOM);
        }
    }

    public void advance(long second) {
        while (!seconds.isEmpty() && seconds.firstKey() <= second) {
            step(Cause.DEADLINE);
        }
    }

    public void finish() {
        while (!seconds.isEmpty()) {
            step(Cause.END);
        }
    }

    /** Deals with the records of the earliest second or, for lack of room, with as many as it takes. */
    private void step(Cause cause) {
        long second = seconds.firstKey();
        Second queue = requireNonNull(seconds.get(second));
        while (queue.done < queue.records.size() && (cause != Cause.NO_ROOM || rows.isFull())) {
            long record = queue.records.getLong(queue.done++);
            if (Memory.word(record + QUEUED) != second) {
                continue;
            }
            boolean due = Memory.word(record + DEADLINE) <= second;
            if (due) {
                if (cause == Cause.NO_ROOM) {
                    rows.countGivenUp();
                }
                expiry.due(record, second, cause);
            }
            if ((due && cause != Cause.DEADLINE) || Memory.word(record + DEADLINE) <= second) {
                remove(record);
            } else {
                enqueue(record);
            }
        }
        if (queue.done == queue.records.size()) {
            seconds.remove(second);
        }
    }

    private void enqueue(long record) {
        long second = Memory.word(record + DEADLINE);
        Memory.putWord(record + QUEUED, second);
        seconds.computeIfAbsent(second, _ -> new Second()).records.addLong(record);
    }

    /** Different salts give different hashes, so the salt need not be kept. */
    private long hash(Packet packet, long salt) {
        return packet.hash(seed) + Hashing.finish(salt);
    }

    private long bucket(long hash) {
        return index + (hash >>> (Long.SIZE - indexBits)) * Long.BYTES;
    }

    private void link(long record) {
        long bucket = bucket(Memory.word(record + HASH));
        Memory.putWord(record + NEXT, Memory.word(bucket));
        Memory.putWord(bucket, record);
    }

    private long newPage() {
        long page = rows.allocator().allocate((long) PAGE_RECORDS * recordBytes);
        for (int i = 0; i < PAGE_RECORDS; i++) {
            long record = page + (long) i * recordBytes;
            Memory.putWord(record + NEXT, i + 1 == PAGE_RECORDS ? 0 : record + recordBytes);
            Memory.putWord(record + NUMBER, objects.size());
            objects.add(null);
        }
        return page;
    }

    private long newIndex() {
        long fresh = rows.allocator().allocate((long) Long.BYTES << indexBits);
        Memory.zero(fresh, (long) Long.BYTES << indexBits);
        return fresh;
    }

    private void growIndex() {
        long old = index;
        long buckets = 1L << indexBits++;
        index = newIndex();
        for (long bucket = 0; bucket < buckets; bucket++) {
            for (long record = Memory.word(old + bucket * Long.BYTES), next; record != 0; record = next) {
                next = Memory.word(record + NEXT);
                link(record);
            }
        }
        rows.allocator().free(old);
    }
}
