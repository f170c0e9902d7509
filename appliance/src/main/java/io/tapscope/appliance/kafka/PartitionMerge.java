package io.tapscope.appliance.kafka;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The records of a topic's partitions by timestamp. None is given while another partition has some to fetch. */
final class PartitionMerge {
    static final long NO_END = Long.MAX_VALUE;

    /** A partition with so many records at hand is paused. */
    private static final int ENOUGH_RECORDS = 4096;

    /** The lag of a paused partition is out of date, and is believed again only after a few fetches. */
    private static final long STALE_NANOS = 250_000_000;

    private final Consumer<byte[], byte[]> consumer;
    private final List<Lane> lanes = new ArrayList<>();
    private @Nullable Lane earliest;

    private static final class Lane {
        final TopicPartition partition;
        final long end;
        final Deque<ConsumerRecord<byte[], byte[]>> fetched = new ArrayDeque<>();
        long position;
        long pausedNanos = System.nanoTime() - STALE_NANOS;
        boolean isCaughtUp;

        Lane(TopicPartition partition, long start, long end) {
            this.partition = partition;
            this.end = end;
            position = start;
            isCaughtUp = start >= end;
        }
    }

    PartitionMerge(Consumer<byte[], byte[]> consumer) {
        this.consumer = consumer;
    }

    int partitions() {
        return lanes.size();
    }

    void add(TopicPartition partition, long start, long end) {
        lanes.add(new Lane(partition, start, end));
        consumer.assign(lanes.stream().map(lane -> lane.partition).toList());
        consumer.seek(partition, start);
        choose();
    }

    /** Says whether any partition has moved on. */
    boolean fetch(Duration timeout) {
        for (Lane lane : lanes) {
            if (lane.fetched.size() < ENOUGH_RECORDS && lane.position < lane.end) {
                consumer.resume(List.of(lane.partition));
            } else {
                consumer.pause(List.of(lane.partition));
                lane.pausedNanos = System.nanoTime();
            }
        }
        ConsumerRecords<byte[], byte[]> records = consumer.poll(timeout);
        boolean hasMoved = false;
        for (Lane lane : lanes) {
            for (ConsumerRecord<byte[], byte[]> record : records.records(lane.partition)) {
                // A tombstone is no row.
                if (record.offset() < lane.end && record.value() != null) {
                    lane.fetched.add(record);
                }
            }
            long position = positionOf(lane);
            hasMoved |= position != lane.position;
            lane.position = position;
            lane.isCaughtUp = lane.end == NO_END ? hasNoLag(lane) : position >= lane.end;
        }
        choose();
        return hasMoved;
    }

    @Nullable
    ConsumerRecord<byte[], byte[]> peek() {
        return earliest == null ? null : earliest.fetched.getFirst();
    }

    void take() {
        if (earliest != null) {
            earliest.fetched.removeFirst();
            choose();
        }
    }

    boolean hasEnded() {
        return lanes.stream().allMatch(lane -> lane.position >= lane.end && lane.fetched.isEmpty());
    }

    /** For each partition, the offset from which its records have not been taken. */
    Map<Integer, Long> offsets() {
        Map<Integer, Long> offsets = new TreeMap<>();
        lanes.forEach(lane -> offsets.put(
                lane.partition.partition(),
                lane.fetched.isEmpty() ? lane.position : lane.fetched.getFirst().offset()));
        return offsets;
    }

    private boolean hasNoLag(Lane lane) {
        return System.nanoTime() - lane.pausedNanos >= STALE_NANOS
                && consumer.currentLag(lane.partition).orElse(1) <= 0;
    }

    /** Only the consumer knows of offsets that hold no record, such as those of aborted transactions. */
    private long positionOf(Lane lane) {
        try {
            return consumer.position(lane.partition, Duration.ZERO);
        } catch (TimeoutException notYetKnown) {
            return lane.position;
        }
    }

    private void choose() {
        earliest = null;
        long least = Long.MAX_VALUE;
        for (Lane lane : lanes) {
            ConsumerRecord<byte[], byte[]> first = lane.fetched.peekFirst();
            if (first == null && !lane.isCaughtUp) {
                earliest = null;
                return;
            }
            if (first != null && (earliest == null || first.timestamp() < least)) {
                earliest = lane;
                least = first.timestamp();
            }
        }
    }
}
