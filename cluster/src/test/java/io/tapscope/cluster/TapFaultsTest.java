package io.tapscope.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapscope.cluster.merge.Gate;
import io.tapscope.registry.cluster.Message;
import io.tapscope.registry.cluster.MessageFormat;
import io.tapscope.registry.cluster.Quotas;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.rts.Distributed;
import io.tapscope.rts.Settings;
import io.tapscope.rts.Source;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the cluster makes of taps that fall silent, restart, lose rows, disagree or send nonsense. */
class TapFaultsTest {
    private static final long SECOND = 1_000_000_000;
    private static final long WAIT_MILLIS = 30_000;
    private static final String COUNTS = "SELECT tb, count(*) AS n FROM UDP GROUP BY time/10 AS tb";
    private static final String TOP =
            "SELECT tb, srcPort, count(*) AS n FROM UDP GROUP BY time/10 AS tb, srcPort ORDER BY n DESC LIMIT 2";

    @TempDir
    Path directory;

    @Test
    void aSilentTapHoldsWindowsForTheWaitAndItsLateRowsCompleteThem() throws Exception {
        List<Message> all = replay(COUNTS, 100, 150);
        List<Message> early = upTo(all, 110);
        try (Simulation prompt = job(COUNTS, WAIT_MILLIS);
                Simulation patient = job(COUNTS, Gate.FOR_EVER)) {
            for (Simulation pass : List.of(prompt, patient)) {
                pass.deliver(0, upTo(all, 130));
                pass.deliver(1, early);
                pass.pass(WAIT_MILLIS - 1);
            }
            assertThat(prompt.lines()).isEmpty();
            prompt.pass(1);
            patient.pass(100 * WAIT_MILLIS);
            assertThat(prompt.lines()).containsExactly("11,10 lacks b", "12,10 lacks b");
            assertThat(patient.lines()).containsExactly("10,20");

            for (Simulation pass : List.of(prompt, patient)) {
                pass.deliver(1, all);
                pass.deliver(0, all);
            }
            assertThat(prompt.lines()).hasSize(2);
            assertThat(patient.lines()).containsExactly("10,20", "11,20", "12,20", "13,20", "14,20");
        }
    }

    @Test
    void theFirstTapAfterAnOutageLeavesNoOtherBehind() throws Exception {
        List<Message> all = replay(COUNTS, 100, 150);
        try (Simulation prompt = job(COUNTS, WAIT_MILLIS)) {
            prompt.deliver(0, upTo(all, 120));
            prompt.deliver(1, upTo(all, 110));
            prompt.pass(10 * WAIT_MILLIS);
            assertThat(prompt.lines()).containsExactly("11,10 lacks b");
            prompt.deliver(0, all);
            prompt.pass(WAIT_MILLIS / 2);
            prompt.deliver(1, all);
            assertThat(prompt.lines()).hasSize(1);
        }
    }

    @Test
    void aTapThatOffersAndNeverAnswersIsNamedInATopK() throws Exception {
        Distributed query = Simulation.distribute(TOP);
        try (Simulation prompt = job(TOP, WAIT_MILLIS);
                Quotas quotas = new Quotas(
                        query.plan().topK(), message -> List.of(0, 1).forEach(tap -> prompt.publish(tap, message)))) {
            for (Message message : replay(TOP, 100, 110)) {
                quotas.accept(message, 0);
            }
            while (prompt.read(0) | prompt.read(1)) {
                assertThat(prompt.lines()).isEmpty();
            }
            assertThat(prompt.toTaps.get(1))
                    .isNotEmpty()
                    .extracting(Message::body)
                    .hasOnlyElementsOfType(Message.Ask.class);
            prompt.pass(WAIT_MILLIS);
            assertThat(prompt.lines()).containsExactly("10,1000,4 lacks a,b");
        }
    }

    @Test
    void theWindowsOfARestartNameTheTap() throws Exception {
        try (Simulation job = job(COUNTS, Gate.FOR_EVER)) {
            List<Message> before = upTo(replay(COUNTS, 100, 150), 110);
            job.deliver(0, replay(COUNTS, 100, 150));
            job.deliver(1, before);
            List<Message> after = replay(COUNTS, 124, 150).stream()
                    .map(message -> new Message(
                            message.plan(),
                            7,
                            message.body() instanceof Message.Beat beat
                                    ? new Message.Beat(beat.clockNanos(), 124 * SECOND, beat.counts(), beat.values())
                                    : message.body()))
                    .toList();
            job.deliver(1, upTo(after, 130));
            job.deliver(1, before);
            job.deliver(1, after);
            assertThat(job.lines()).containsExactly("10,20", "11,10 lacks b", "12,16 lacks b", "13,20", "14,20");
        }
    }

    @Test
    void rowsThatNeverArriveNameTheTap() throws Exception {
        List<Message> all = replay(COUNTS, 100, 140);
        try (Simulation job = job(COUNTS, Gate.FOR_EVER)) {
            job.deliver(1, all);
            job.deliver(0, withoutRowsAt(1, all));
            assertThat(job.lines()).containsExactly("10,20", "11,10 lacks a", "12,20", "13,20");
        }
    }

    @Test
    void aWindowThatTakesInAnotherAcrossItsEndNamesWhatThatLacks() throws Exception {
        String nested = "SELECT w, sum(n) FROM (" + COUNTS + ") GROUP BY tb * 10 / 25 AS w";
        List<Message> all = replay(nested, 100, 150);
        try (Simulation job = job(nested, Gate.FOR_EVER)) {
            job.deliver(1, all);
            job.deliver(0, withoutRowsAt(2, all));
            assertThat(job.lines()).startsWith("4,50 lacks a");
        }
    }

    @Test
    void aJoinsRowsNameATapThatLacksPossiblePartners() throws Exception {
        String join =
                "SELECT A.time FROM UDP A ANTI JOIN UDP B ON B.time BETWEEN A.time + 1 AND A.time + 5 AND B.ttl = 0";
        List<Message> all = replay(join, 100, 140);
        try (Simulation job = job(join, Gate.FOR_EVER)) {
            job.deliver(0, all);
            job.deliver(
                    1,
                    all.stream()
                            .filter(message -> !(message.body() instanceof Message.Rows rows && rows.first() == 20))
                            .toList());
            assertThat(job.lines())
                    .contains("110", "115 lacks b", "120 lacks b", "130")
                    .doesNotContain("115");
        }
    }

    @Test
    void theClusterTakesTheValuesOfMostTapsAndNamesTheOthers() throws Exception {
        String gsql = "PARAM { least int = 1000; } " + COUNTS + " HAVING n >= $least";
        try (Simulation job = new Simulation(Simulation.distribute(gsql), 3, Gate.FOR_EVER, Budget.unlimited())) {
            for (int tap = 0; tap < 3; tap++) {
                job.deliver(tap, replay(gsql, Map.of("least", tap == 0 ? "99" : "30"), 100, 120));
            }
            assertThat(job.lines()).containsExactly("10,30 lacks a", "11,30 lacks a");
        }
    }

    @Test
    void recordsOfAnotherQueryAreRefused() throws Exception {
        String sized = "PARAM { size int = 10; } SELECT tb, count(*) FROM UDP GROUP BY time/$size AS tb";
        try (Simulation job = job(sized, Gate.FOR_EVER)) {
            for (List<Message> other : List.of(
                    replay(sized.replace("UDP", "UDP WHERE len > 1"), Map.of(), 100, 110),
                    replay(sized, Map.of("size", "5"), 100, 110))) {
                assertThatThrownBy(() -> job.deliver(0, other)).hasMessageContaining("another text of the query");
            }
            String spelt = "DEFINE { memory 64m; }\r\n" + sized.replace(" ", "\r\n") + ";";
            job.deliver(0, replay(spelt, Map.of(), 100, 110));
            job.deliver(1, replay(sized, Map.of(), 100, 110));
            assertThat(job.lines()).containsExactly("10,20");
        }
    }

    @Test
    void aDamagedRecordIsRefusedOrReadWithinItsBytes() throws Exception {
        String gsql = "SELECT time, UDP_data, srcIP FROM UDP";
        List<Message> all = replay(gsql, 100, 104);
        Random random = new Random(1);
        int refused = 0;
        try (Simulation job = job(gsql, Gate.FOR_EVER)) {
            for (int i = 0; i < 20_000; i++) {
                byte[] record = MessageFormat.encode(all.get(random.nextInt(all.size())));
                record[random.nextInt(record.length)] ^= (byte) (1 << random.nextInt(8));
                job.fromTaps
                        .getFirst()
                        .add(random.nextInt(8) == 0 ? Arrays.copyOf(record, random.nextInt(record.length)) : record);
                try {
                    job.read(0);
                } catch (Gate.UnfitException expected) {
                    refused++;
                }
            }
        }
        assertThat(refused).isBetween(4_000, 19_999);
    }

    @Test
    void theFormatIsThatOfVersionOne() {
        Message beat = new Message(1, 2, new Message.Beat(3, 4, List.of(5L), new Parameters(Map.of("q.p", "é"))));
        String hex =
                "0101" + "%016x".repeat(8).formatted(1, 2, 3, 4, 1, 5, 1, 3) + "712e70" + "%016x".formatted(2) + "c3a9";
        assertThat(HexFormat.of().formatHex(MessageFormat.encode(beat))).isEqualTo(hex);
        assertThat(MessageFormat.decode(HexFormat.of().parseHex(hex))).isEqualTo(beat);
        assertThatThrownBy(() -> MessageFormat.decode(HexFormat.of().parseHex("02" + hex.substring(2))))
                .hasMessage("its format has the version 2, not 1");
    }

    private static Simulation job(String gsql, long waitMillis) {
        return new Simulation(Simulation.distribute(gsql), 2, waitMillis, Budget.unlimited());
    }

    /** Up to the first heartbeat of that second. */
    private static List<Message> upTo(List<Message> messages, long second) {
        int end = 0;
        while (!(messages.get(end).body() instanceof Message.Beat beat && beat.clockNanos() >= second * SECOND)) {
            end++;
        }
        return messages.subList(0, end + 1);
    }

    private List<Message> replay(String gsql, int from, int to) throws IOException {
        return replay(gsql, Map.of(), from, to);
    }

    /** As a pipe, whose clock follows each packet. */
    private List<Message> replay(String gsql, Map<String, String> values, int from, int to) throws IOException {
        try (InputStream pipe = Files.newInputStream(capture(from, to))) {
            return Simulation.replay(
                    gsql,
                    values,
                    Source.stream("pipe", pipe),
                    Settings.defaults().withSlack(Duration.ZERO));
        }
    }

    /** A datagram at each second, and enough else to fill a batch. Two of a window's ten have the port 1000. */
    private Path capture(int from, int to) throws IOException {
        Path file = directory.resolve(from + "-" + to + ".pcap");
        try (PcapWriter out = new PcapWriter(file, PcapWriter.ETHERNET)) {
            for (int second = from; second < to; second++) {
                out.write(
                        second * SECOND,
                        Frame.payload(9)
                                .udp(1000 + second % 10 % 9, 9)
                                .ip("10.0.0.1", "10.0.0.2")
                                .ethernet());
                for (int i = 0; i < 2 * Batch.CAPACITY; i++) {
                    out.write(
                            second * SECOND,
                            Frame.payload(0)
                                    .tcp(1, 2, 0, 0, 0)
                                    .ip("10.0.0.1", "10.0.0.2")
                                    .ethernet());
                }
            }
        }
        return file;
    }

    private static List<Message> withoutRowsAt(long position, List<Message> messages) {
        return messages.stream()
                .filter(message -> !(message.body() instanceof Message.Rows rows && rows.first() == position))
                .toList();
    }
}
