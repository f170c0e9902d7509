package io.tapscope.appliance;

import static io.tapscope.traffic.Dialogue.CLIENT;
import static io.tapscope.traffic.Dialogue.SERVER;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.traffic.Dialogue;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.Messages;
import io.tapscope.traffic.Talk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An answer goes with its own question, whatever the tap has missed and whatever else the connection carries. */
class PairingTest {
    private static final long MILLISECOND = 1_000_000;
    private static final int EXCHANGES = 20;
    private static final String STATUSES = "SELECT srcPort, uri, status FROM HTTP";

    @TempDir
    Path directory;

    private final List<Frame> packets = new ArrayList<>();
    private final Random random = new Random(1);

    @ParameterizedTest
    @CsvSource({"1, 5", "1, 30", "100, 5", "100, 30", "700, 15"})
    void everyExchangeThatWasCapturedWholeHasItsStatus(int apartMillis, int lossPercent) throws IOException {
        List<String> whole = new ArrayList<>();
        for (int port = 1; port <= 200; port++) {
            Dialogue dialogue = dialogue(port, 80);
            capture(dialogue.open(), 30);
            for (int status = 400; status < 400 + EXCHANGES; status++) {
                boolean asked = capture(dialogue.send(CLIENT, request(status), 100), lossPercent);
                boolean answered = capture(dialogue.send(SERVER, response(status), 200), lossPercent);
                if (asked && answered) {
                    whole.add(port + ",/" + status + "," + status);
                }
            }
        }
        Replay replay = replay(STATUSES, apartMillis);
        assertNoWrongStatus(replay);
        assertThat(whole).isNotEmpty();
        whole.removeAll(Set.copyOf(replay.lines()));
        assertThat(whole).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLossAmongPipelinedMessagesGivesNoWrongStatusAndIsCounted(boolean slides) throws IOException {
        for (int port = 1; port <= 300; port++) {
            Dialogue dialogue = dialogue(port, 80);
            packets.addAll(dialogue.open());
            int depth = 3 + random.nextInt(3);
            for (int asked = 0, answered = 0; answered < EXCHANGES; ) {
                while (asked < Math.min(EXCHANGES, answered + depth)) {
                    capture(dialogue.send(CLIENT, request(400 + asked++), 1400), 3);
                }
                do {
                    capture(dialogue.send(SERVER, response(400 + answered++), 1400), 3);
                } while (!slides && answered < asked);
            }
        }
        Replay replay = replay(STATUSES, 1);
        assertNoWrongStatus(replay);
        assertThat(replay.summary().totals().malformed()).containsKey("HTTP: pipelined messages are missing");
    }

    /** The capture begins with requests under way, and the client then asks once for each answer, or in bursts. */
    @ParameterizedTest
    @CsvSource({"1, 1", "3, 1", "2, 3"})
    void aCaptureThatBeginsWithinAPipelineGivesNoWrongStatus(int underWay, int burst) throws IOException {
        Dialogue dialogue = dialogue(1, 80);
        int asked = 400;
        int answered = 400;
        while (asked < 400 + underWay) {
            capture(dialogue.send(CLIENT, request(asked++), 1400), 100);
        }
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < burst; i++) {
                capture(dialogue.send(CLIENT, request(asked++), 1400), 0);
            }
            for (int i = 0; i < (round == 0 ? burst : burst + underWay); i++) {
                capture(dialogue.send(SERVER, response(answered++), 1400), 0);
            }
        }
        Replay replay = replay(STATUSES, 1);

        assertThat(replay.lines()).hasSize(2 * burst).allMatch(row -> row.matches("1,/\\d+,"));
        assertThat(replay.summary().totals().malformed()).containsKey("HTTP: pipelined messages are missing");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2000})
    void aClientThatWaitsForEachAnswerNeedsNoSyn(int apartMillis) throws IOException {
        Dialogue dialogue = dialogue(1, 80);
        for (int status = 400; status < 404; status++) {
            capture(dialogue.send(CLIENT, request(status), 1400), 0);
            capture(dialogue.send(SERVER, response(status), 1400), 0);
        }
        assertThat(replay(STATUSES, apartMillis).lines())
                .containsExactly("1,/400,400", "1,/401,401", "1,/402,402", "1,/403,403");
    }

    @Test
    void dnsOverTcpKeepsItsLatenciesAfterAMissedSynAndAMissedQuery() throws IOException {
        Dialogue dialogue = dialogue(1, 53);
        packets.addAll(dialogue.open().subList(1, 3));
        for (int id = 0; id < 4; id++) {
            capture(
                    dialogue.send(CLIENT, Messages.dnsOverTcp(Messages.dnsQuery(id, "a.example", 1)), 1400),
                    id == 1 ? 100 : 0);
            capture(dialogue.send(SERVER, Messages.dnsOverTcp(Messages.dnsReply(id, "a.example", 1, 3)), 1400), 0);
        }
        assertThat(replay("SELECT id, latency FROM DNS WHERE qr", 1).lines())
                .containsExactly("0,1000000", "1,", "2,1000000", "3,1000000");
    }

    @Test
    void anAcknowledgmentOfBytesNeverSentHidesNothing() throws IOException {
        Dialogue dialogue = dialogue(1, 80);
        packets.addAll(dialogue.open());
        dialogue.pass(SERVER, 5000);
        packets.addAll(dialogue.send(CLIENT, request(400), 5));
        dialogue.pass(SERVER, -5000);
        packets.addAll(dialogue.send(SERVER, response(400), 1400));
        assertThat(replay(STATUSES, 1000).lines()).containsExactly("1,/400,400");
    }

    @ParameterizedTest
    @CsvSource({"0, 1400", "0, 1", "30, 1400", "30, 1"})
    void aRefusedBodyMayComeOrNot(int sentBytes, int segmentBytes) throws IOException {
        Dialogue dialogue = dialogue(1, 80);
        packets.addAll(dialogue.open());
        say(dialogue, CLIENT, "PUT /401 HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 30\r\n\r\n", 1400);
        packets.addAll(dialogue.send(SERVER, response(401), 1400));
        say(dialogue, CLIENT, "x".repeat(sentBytes), segmentBytes);
        packets.addAll(dialogue.send(CLIENT, request(402), segmentBytes));
        packets.addAll(dialogue.send(SERVER, response(402), 1400));
        assertThat(replay("SELECT uri, status, request_bytes FROM HTTP", 1).lines())
                .containsExactly("/401,401," + sentBytes, "/402,402,0");
    }

    @Test
    void aHeadThatIsTooLongIsCountedAndCostsNoOther() throws IOException {
        Dialogue dialogue = dialogue(1, 80);
        packets.addAll(dialogue.open());
        say(dialogue, CLIENT, "GET /431 HTTP/1.1\r\nCookie: " + "a".repeat(70_000) + "\r\n\r\n", 1400);
        packets.addAll(dialogue.send(SERVER, response(431), 1400));
        packets.addAll(dialogue.send(CLIENT, request(402), 1400));
        packets.addAll(dialogue.send(SERVER, response(402), 1400));
        Replay replay = replay(STATUSES, 1);
        assertThat(replay.lines()).containsExactly("1,/402,402");
        assertThat(replay.summary().totals().malformed()).isEqualTo(Map.of("HTTP: a head is too long", 1L));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1400})
    void aPreambleIsPassedOver(int segmentBytes) throws IOException {
        List<byte[]> preambles = List.of(
                "PROXY TCP4 192.0.2.9 192.0.2.2 1000 80\r\n".getBytes(ISO_8859_1),
                HexFormat.of().parseHex("0d0a0d0a000d0a515549540a2111000c" + "16030a01c0000202160301bb"),
                // SOCKS 5 and PostgreSQL, which only TLS follows here.
                HexFormat.of().parseHex("05010005010001c000020201bb"),
                HexFormat.of().parseHex("0000000804d2162f"));
        for (int i = 0; i < preambles.size(); i++) {
            for (int port : new int[] {80, 443}) {
                Dialogue dialogue = dialogue(i, port);
                packets.addAll(dialogue.open());
                packets.addAll(dialogue.send(CLIENT, preambles.get(i), segmentBytes));
                byte[] hello = Messages.tlsRecords(22, Messages.clientHello("a.example", 32), 100);
                packets.addAll(dialogue.send(CLIENT, port == 80 ? request(400) : hello, segmentBytes));
            }
        }
        assertThat(replay("SELECT srcPort FROM HTTP", 1).lines()).containsExactlyInAnyOrder("0", "1");
        assertThat(replay("SELECT srcPort, sni FROM TLS", 1).lines())
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 4).mapToObj(i -> i + ",a.example").toList());
    }

    private Dialogue dialogue(int clientPort, int serverPort) {
        return new Dialogue(Talk.CLIENT, clientPort, Talk.SERVER, serverPort, random.nextInt());
    }

    /** Returns whether none was lost. */
    private boolean capture(List<Frame> sent, int lossPercent) {
        List<Frame> seen =
                sent.stream().filter(_ -> random.nextInt(100) >= lossPercent).toList();
        packets.addAll(seen);
        return seen.size() == sent.size();
    }

    private void say(Dialogue dialogue, int side, String text, int segmentBytes) {
        packets.addAll(dialogue.send(side, text.getBytes(ISO_8859_1), segmentBytes));
    }

    private Replay replay(String gsql, int apartMillis) throws IOException {
        return Replay.of(gsql, Replay.capture(directory.resolve("seen.pcap"), apartMillis * MILLISECOND, packets));
    }

    private byte[] response(int status) {
        return Messages.httpResponse(status, new byte[random.nextInt(300)], random.nextBoolean());
    }

    /** Its URI names the status that it gets. */
    private static byte[] request(int status) {
        return Messages.httpRequest("GET", "a.example", "/" + status);
    }

    private static void assertNoWrongStatus(Replay replay) {
        assertThat(replay.lines().stream().filter(row -> !row.matches("\\d+,/(\\d+),(\\1)?")))
                .isEmpty();
    }
}
