package io.tapscope.protocols;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.Jazzer;
import io.tapscope.registry.protocol.Protocol;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.Messages;
import io.tapscope.traffic.Talk;
import io.tapscope.traffic.Wire;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A short run of Jazzer on each decoder, from a fixed seed. The property {@code fuzz.seconds} asks for a long one. */
class FuzzTest {
    private static final int RUNS = 3000;

    @TempDir
    Path corpus;

    static Stream<String> streams() {
        return Stream.concat(new Protocols().protocols().stream().map(Protocol::name), Stream.of("defrag"))
                .filter(stream -> stream.matches(System.getProperty("fuzz.streams", ".*")));
    }

    @ParameterizedTest
    @MethodSource("streams")
    void noPacketsMakeItThrowLoopOrLeak(String stream) throws Exception {
        long rows = 0;
        for (byte[] seed : seeds(stream)) {
            Files.write(corpus.resolve("seed" + Arrays.hashCode(seed)), seed);
            rows += stream.equals("defrag") ? 1 : DecoderFuzzer.decode(stream, seed);
        }
        assertThat(rows).isPositive();
        Integer seconds = Integer.getInteger("fuzz.seconds");
        List<String> command =
                new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addFirst(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=" + (seconds == null ? 1 : 4),
                "-Dstream=" + stream,
                "-cp",
                System.getProperty("java.class.path"),
                Jazzer.class.getName(),
                "--target_class=" + DecoderFuzzer.class.getName(),
                "--instrumentation_includes=io.tapscope.protocols.**:io.tapscope.registry.protocol.**",
                "--custom_hook_includes=io.tapscope.protocols.**",
                "--reproducer_path=target",
                "-artifact_prefix=target/",
                "-timeout=20",
                "-max_len=16000"));
        command.addAll(seconds == null ? List.of("-seed=1", "-runs=" + RUNS) : List.of("-max_total_time=" + seconds));
        command.add(corpus.toString());
        Process jazzer = new ProcessBuilder(command).redirectErrorStream(true).start();
        List<String> log = jazzer.inputReader(ISO_8859_1).lines().toList();
        assertThat(jazzer.waitFor())
                .as(() -> String.join("\n", log.subList(Math.max(0, log.size() - 40), log.size())))
                .isZero();
        assertThat(log).anyMatch(line -> line.startsWith("Done "));
        log.stream()
                .filter(line -> seconds != null && line.contains("DONE"))
                .forEach(line -> System.out.println(stream + line));
    }

    private static List<byte[]> seeds(String stream) {
        List<byte[]> seeds = new ArrayList<>();
        Wire call = new Wire();
        for (Talk talk : Talk.all()) {
            Wire seed = new Wire();
            int transport = talk.overTcp() ? DecoderFuzzer.OVER_TCP : 0;
            if (talk.overTcp()) {
                seed.u8(transport, Frame.SYN, 0, 0, 0)
                        .u8(transport | DecoderFuzzer.FROM_SERVER, Frame.SYN | Frame.ACK, 0, 0, 0);
            }
            talk.turns()
                    .forEach(turn ->
                            seed.u8(transport | turn.side(), Frame.ACK, 0).sized(2, new Wire().bytes(turn.bytes())));
            if (stream.endsWith(talk.stream())
                    || (stream.matches("Flows|TCPStream|RTP") && talk.stream().matches("RTSP"))) {
                seeds.add(seed.toBytes());
            }
            call.bytes(talk.stream().matches("SIP|RTP") && !talk.overTcp() ? seed.toBytes() : new byte[0]);
        }
        Wire hello = new Wire().bytes(Messages.clientHello("example.com", 32));
        int crypto = 0x4000 | hello.toBytes().length;
        switch (stream) {
            case "RTP" -> seeds.add(call.toBytes());
            case "QUIC" ->
                seeds.add(new Wire()
                        .u8(DecoderFuzzer.SEALED, 0, 0)
                        .sized(2, new Wire().u8(2, 0, 0, 0, 0, 6, 0).u16(crypto).bytes(hello.toBytes()))
                        .toBytes());
            case "defrag" -> seeds.add(new Wire().u16(0x2000, 16, 16, 2, 5, 5).toBytes());
            default -> {}
        }
        return seeds;
    }
}
