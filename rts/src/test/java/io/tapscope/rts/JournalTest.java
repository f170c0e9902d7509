package io.tapscope.rts;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.tapscope.rts.store.JournalReader;
import io.tapscope.traffic.Await;
import io.tapscope.traffic.TestHosts;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class JournalTest {
    private static final String PORTS = "SELECT time, srcPort FROM UDP";
    private static final Limits SMALL = new Limits(0, 1 << 20, Duration.ofDays(1));

    @TempDir
    Path state;

    @Test
    void aWatchResumesAtAnyPositionOrTimeAlsoAfterARestart() throws Exception {
        for (int start : new int[] {100, 200}) {
            try (FedServer fed = new FedServer(state)) {
                if (start == 100) {
                    fed.submit("q", PORTS);
                    fed.submit("tens", "SELECT tb * 10, count(*) FROM UDP GROUP BY time/10 AS tb");
                }
                for (int second = start; second < start + 30; second += 3) {
                    fed.send(second + 0.5, 1, 300);
                }
            }
        }
        try (FedServer fed = new FedServer(state)) {
            fed.close();
            List<List<Object>> all = FedServer.drain(fed.server.watch("q", From.OLDEST));
            assertThat(all)
                    .hasSize(6000)
                    .doesNotHaveDuplicates()
                    .isEqualTo(FedServer.history(state, "SELECT * FROM journal(q)"));
            for (int position : new int[] {0, 1, 255, 256, 2999, 3000, 3001, 5999, 6000}) {
                assertThat(FedServer.drain(fed.server.watch("q", new From.Position(position))))
                        .isEqualTo(all.subList(position, 6000));
            }
            for (long second : new long[] {0, 103, 104, 127, 128, 200, 227, 228}) {
                assertThat(FedServer.drain(fed.server.watch("q", at(second))))
                        .as("from %d", second)
                        .isEqualTo(all.stream()
                                .filter(row -> (Long) row.getFirst() >= second)
                                .toList());
            }
            assertThat(FedServer.drain(fed.server.watch("tens", at(210)))).hasToString("[[210, 900], [220, 900]]");
            assertThat(FedServer.drain(fed.server.watch("tens", at(209)))).hasSize(3);
            assertThatThrownBy(() -> fed.server.watch("q", new From.Position(6001)))
                    .hasMessageContaining("no position 6001");
        }
    }

    @Test
    void aSubscriberThatStopsReadingLosesOnlyWhatExceedsTheQuotaAndIsToldSo() throws Exception {
        try (FedServer fed = new FedServer(state)) {
            fed.submit("q", PORTS, SMALL);
            fed.submit("counts", "SELECT count(*) FROM UDP GROUP BY time/100");
            Watch stalled = fed.server.watch("q", From.NOW);
            for (int second = 1; second <= 10; second++) {
                fed.send(second, 1, 10_000);
            }
            fed.send(11, 1, 2);
            Await.until(() -> fed.server.status("q").nextPosition() == 100_000);
            QueryStatus status = fed.server.status("q");
            assertThat(status.subscriberDrops())
                    .isEqualTo(status.firstPosition())
                    .isBetween(50_000L, 80_000L);
            assertThat(Long.parseLong(TestHosts.run("du -sk " + state.resolve("journals/q"))
                            .split("\\s")[0]))
                    .isLessThanOrEqualTo(1024);
            assertThat(catchThrowableOfType(GapException.class, () -> stalled.poll(Duration.ZERO, _ -> {})))
                    .extracting(GapException::from, GapException::to)
                    .containsExactly(0L, status.firstPosition());
            assertThatThrownBy(() -> FedServer.drain(fed.server.watch("q", at(2))))
                    .isInstanceOf(GapException.class);
            fed.server.drop("q");
            assertThat(FedServer.drain(stalled)).hasSize((int) (100_002 - status.firstPosition()));
            assertThat(fed.rowsOf("counts")).isEqualTo("[[100002]]");
        }
    }

    @Test
    void rowsExpireAfterTheRetentionTimeAndSoDoesTheJournalOfADroppedQuery() throws Exception {
        try (FedServer fed = new FedServer(state)) {
            Limits brief = new Limits(0, 1 << 20, Duration.ofSeconds(1));
            fed.submit("q", PORTS, brief);
            fed.submit("dropped", PORTS, brief);
            fed.send(1, 1, 5);
            fed.send(2, 1, 2);
            fed.server.drop("dropped");
            Await.until(() ->
                    fed.server.status("q").firstPosition() == 5 && !Files.exists(state.resolve("journals/dropped")));
            assertThatThrownBy(() -> FedServer.drain(fed.server.watch("q", new From.Position(3))))
                    .hasMessage("rows 3 to 4 of q have expired or were never journaled");
        }
        try (FedServer fed = new FedServer(state)) {
            assertThat(fed.server.status("q").nextPosition()).isEqualTo(7);
        }
    }

    @Test
    void theSameQueryGoesOnWithItsJournalAndAnotherOfThatNameDestroysNoRows() throws Exception {
        try (FedServer fed = new FedServer(state)) {
            for (String gsql : List.of(PORTS, PORTS, "SELECT destIP FROM UDP")) {
                fed.submit("q", gsql);
                fed.send(1, 1, 1);
                fed.server.drop("q");
            }
        }
        assertThat(FedServer.history(state, "SELECT * FROM journal(q)")).hasToString("[[10.0.0.2]]");
        String aside = state.resolve("journals").toFile().list((_, name) -> name.startsWith("q."))[0];
        assertThat(FedServer.history(state, "SELECT count(*) FROM journal(\"" + aside + "\")"))
                .hasToString("[[2]]");
        assertThatThrownBy(() -> FedServer.history(state, "SELECT * FROM journal(\"../journals/q\")"))
                .hasMessageContaining("there is no journal");
    }

    @Test
    void aDamagedRecordIsAGapAndNeverAWrongRow() throws Exception {
        try (FedServer fed = new FedServer(state)) {
            fed.submit("q", "SELECT 'row' || time FROM UDP");
            for (int second = 1; second <= 3; second++) {
                fed.send(second, 1, 2);
            }
        }
        try (Stream<Path> files = Files.walk(state.resolve("journals/q"));
                var file = new RandomAccessFile(
                        files.filter(path -> path.toString().endsWith(".cq4"))
                                .findFirst()
                                .orElseThrow()
                                .toFile(),
                        "rw")) {
            byte[] head = new byte[1 << 16];
            file.readFully(head);
            file.seek(new String(head, ISO_8859_1).indexOf("row2"));
            file.write('X');
        }
        assertThatThrownBy(() -> FedServer.history(state, "SELECT * FROM journal(q)"))
                .hasMessageContaining("rows 2 to 3 are missing");
        try (FedServer fed = new FedServer(state)) {
            fed.close();
            assertThatThrownBy(() -> fed.rowsOf("q")).hasMessageStartingWith("rows 2 to 3 of q");
            assertThat(FedServer.drain(fed.server.watch("q", new From.Position(4))))
                    .hasToString("[[row3], [row3]]");
        }
    }

    /** If this fails, journals that users have stored can no longer be read: the format needs a new version. */
    @Test
    void theStoredFormIsThatOfVersionOne() throws Exception {
        try (FedServer fed = new FedServer(state)) {
            fed.submit("q", "SELECT len, DF, 1.5 AS f, srcIP, srcMAC, 'ab' AS s, vlan, 7ULL AS u FROM UDP");
            fed.send(1, 1, 1);
        }
        try (JournalReader reader = new JournalReader(state.resolve("journals/q"))) {
            assertThat(HexFormat.of().formatHex(reader.read(0).tuples()))
                    .isEqualTo(String.join(
                            "",
                            "0100000001000000", // One row, version 1.
                            "3c00000000000000", // len
                            "af000000a0000000", // Which columns are present, the address family and the string's
                            // length.
                            "0000000000000000", // DF
                            "000000000000f83f", // f
                            "00000000000000000100000a00000000", // srcIP
                            "0100000000020000", // srcMAC
                            "5800000000000000", // Where s lies.
                            "0000000000000000", // vlan
                            "0700000000000000", // u
                            "6162"));
        }
        Path saved = state.resolve("queries/q.json");
        Files.writeString(saved, Files.readString(saved).replace("\"version\": 1", "\"version\": 2"));
        assertThatThrownBy(() -> new FedServer(state)).hasMessageContaining("q.json has format version 2");
    }

    private static From at(long second) {
        return new From.Time(Instant.ofEpochSecond(second));
    }
}
