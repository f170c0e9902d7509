package io.tapscope.protocols.state;

import static java.util.Objects.requireNonNull;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.protocol.Decoder;
import io.tapscope.registry.protocol.Packet;
import io.tapscope.registry.protocol.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import org.agrona.BitUtil;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/**
 * A record for each conversation: its first packet, some words for the decoder, and perhaps an object. A record is an
 * address. Each has a deadline, and those of one second fall due in the order in which they were queued for it.
 */
public final class Conversations<T> {
    // A record's address lies between its first packet and these.
    private static final int HASH = 0;
    private static final int NUMBER = HASH + Integer.BYTES;
    private static final int DEADLINE = NUMBER + Integer.BYTES;
    /** The second under which it waits, which may be before its deadline; -1 if the record is free. */
    private static final int QUEUED = DEADLINE + Long.BYTES;

    private static final int WORDS = QUEUED + Long.BYTES;
    private static final int PAGE_RECORDS = 1024;
    /** Its share of the index, of a queue and of the list of objects. */
    private static final int OVERHEAD_BYTES = 48;

    private final Rows rows;
    private final Expiry expiry;
    private final int recordBytes;
    private final long seed = ThreadLocalRandom.current().nextLong();
    private final int packetBytes;
    private final Packet first;
    private final int[] hashes = new int[Decoder.MOST_FORESEEN];
    private final long[] foreseen = new long[Decoder.MOST_FORESEEN];
    /** For each of the packets to come, the record that is probably its own. */
    private final long[] likely = new long[Decoder.MOST_FORESEEN];

    private final TreeMap<Long, Second> seconds = new TreeMap<>();
    private final List<@Nullable T> objects = new ArrayList<>();
    private final HashIndex index;
    private final LongArrayList free = new LongArrayList();
    /** The queues that were last added to, by the low bits of their seconds. */
    private final @Nullable Second[] recent = new Second[64];

    private long[] pages = {};
    private int direction;
    private int nextLikely;
    private int likelyCount;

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
        long second;
    }

    public Conversations(Rows rows, int words, Expiry expiry) {
        this.rows = rows;
        this.expiry = expiry;
        first = rows.newPacket();
        packetBytes = first.bytes();
        // A record of whole cache lines costs fewer misses.
        recordBytes = BitUtil.align(packetBytes + WORDS + words * Long.BYTES, BitUtil.CACHE_LINE_LENGTH);
        index = new HashIndex(rows.allocator());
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

    /** Only for a table without salts. In short loops of their own, many of the cache misses overlap. */
    public void foresee(IntFunction<Packet> packets, int count) {
        if (objects.isEmpty()) {
            return;
        }
        for (int i = 0; i < count; i++) {
            hashes[i] = hash(packets.apply(i), 0);
        }
        touchIndex(count);
        for (int i = 0; i < count; i++) {
            likely[i] = record(Math.max(0, index.number(index.seek(hashes[i], index.home(hashes[i])))));
        }
        touchRecords(likely, count);
        nextLikely = 0;
        likelyCount = count;
    }

    /** After {@link #foresee}, lets a decoder read what it will need of the objects. */
    public void foreseeAttached(ToLongFunction<T> reader) {
        long sum = 0;
        for (int i = 0; i < likelyCount; i++) {
            T object = objects.get(Memory.halfWord(likely[i] + NUMBER));
            sum += object == null ? 0 : reader.applyAsLong(object);
        }
        touched += sum;
    }

    /** The record of a packet's conversation, or 0. A {@code salt} tells several between the same ports apart. */
    public long find(Packet packet, int salt) {
        long guess = nextLikely < likelyCount ? likely[nextLikely++] : 0;
        if (guess != 0 && Memory.word(guess + QUEUED) >= 0) {
            direction = packet.directionIn(first(guess));
            if (direction >= 0) {
                return guess;
            }
        }
        return search(packet, salt);
    }

    private long search(Packet packet, int salt) {
        int hash = hash(packet, salt);
        for (int place = index.seek(hash, index.home(hash));
                index.number(place) >= 0;
                place = index.seek(hash, place + 1)) {
            long record = record(index.number(place));
            direction = packet.directionIn(first(record));
            if (direction >= 0) {
                return record;
            }
        }
        return 0;
    }

    /** Of the packet that was last found or added: 0 if it goes as the first one did, and otherwise 1. */
    public int direction() {
        return direction;
    }

    /** Adds a record whose words are 0. It may cost older ones their place. */
    public long open(Packet packet, int salt, long deadline) {
        makeRoom();
        if (free.isEmpty()) {
            addPage();
        }
        long record = free.popLong();
        rows.hold(recordBytes + OVERHEAD_BYTES, false);
        packet.copyTo(record - packetBytes);
        Memory.zeroRow(record + WORDS, recordBytes - packetBytes - WORDS);
        Memory.putHalfWord(record + HASH, hash(packet, salt));
        index.add(Memory.halfWord(record + HASH), Memory.halfWord(record + NUMBER));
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
        return first.at(record - packetBytes);
    }

    public T attached(long record) {
        return requireNonNull(objects.get(Memory.halfWord(record + NUMBER)));
    }

    public T attach(long record, T object) {
        objects.set(Memory.halfWord(record + NUMBER), object);
        return object;
    }

    public void remove(long record) {
        index.remove(Memory.halfWord(record + HASH), Memory.halfWord(record + NUMBER));
        Memory.putWord(record + QUEUED, -1);
        objects.set(Memory.halfWord(record + NUMBER), null);
        free.pushLong(record);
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
            if (queue.done % foreseen.length == 0) {
                foresee(queue);
            }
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
            recent[(int) (second % recent.length)] = null;
        }
    }

    private void enqueue(long record) {
        long second = Memory.word(record + DEADLINE);
        Memory.putWord(record + QUEUED, second);
        Second queue = recent[(int) (second % recent.length)];
        if (queue == null || queue.second != second) {
            queue = seconds.computeIfAbsent(second, _ -> new Second());
            queue.second = second;
            recent[(int) (second % recent.length)] = queue;
        }
        queue.records.addLong(record);
    }

    private void foresee(Second queue) {
        int count = Math.min(foreseen.length, queue.records.size() - queue.done);
        for (int i = 0; i < count; i++) {
            foreseen[i] = queue.records.getLong(queue.done + i);
        }
        touchRecords(foreseen, count);
        for (int i = 0; i < count; i++) {
            hashes[i] = Memory.halfWord(foreseen[i] + HASH);
        }
        touchIndex(count);
    }

    private void touchIndex(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += index.number(index.home(hashes[i]));
        }
        touched += sum;
    }

    private void touchRecords(long[] records, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            long start = records[i] - packetBytes;
            sum += Memory.word(start) + Memory.word(records[i]) + Memory.word(start + recordBytes - Long.BYTES);
        }
        touched += sum;
    }

    /** Different salts give different hashes, so the salt need not be kept. */
    private int hash(Packet packet, int salt) {
        // Mixed one to one, since evenly spaced salts would otherwise pile up under some seeds.
        int mixed = salt * ((int) seed | 1);
        return (int) (packet.hash(seed) >>> Integer.SIZE) + (mixed ^ mixed >>> Short.SIZE) * 0x9e37_79b1;
    }

    private long record(int number) {
        return pages[number / PAGE_RECORDS] + (long) (number % PAGE_RECORDS) * recordBytes + packetBytes;
    }

    private void addPage() {
        int page = objects.size() / PAGE_RECORDS;
        pages = page < pages.length ? pages : Arrays.copyOf(pages, 2 * page + 1);
        pages[page] = rows.allocator().allocate((long) PAGE_RECORDS * recordBytes);
        objects.addAll(Collections.nCopies(PAGE_RECORDS, null));
        for (int number = objects.size() - 1; number >= page * PAGE_RECORDS; number--) {
            Memory.putHalfWord(record(number) + NUMBER, number);
            free.pushLong(record(number));
        }
    }
}
