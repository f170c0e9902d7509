package io.tapscope.appliance;

import static org.junit.jupiter.api.Assertions.assertFalse;

import io.tapscope.rts.Settings;
import io.tapscope.rts.Source;
import io.tapscope.rts.Tapscope;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.TestHosts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** What the tests on live links share. */
final class Live {
    private Live() {}

    static TestHosts hosts(String... links) throws IOException {
        Prerequisites.root();
        Prerequisites.tool("ip");
        TestHosts hosts = new TestHosts();
        for (String link : links) {
            hosts.connect(link);
        }
        return hosts;
    }

    static Frame datagram(int sourcePort, int destinationPort) {
        return Frame.payload(18).udp(sourcePort, destinationPort).ip("10.0.0.1", "10.0.0.2");
    }

    /** The rows that a run gives, as text, while {@code traffic} is made. */
    static List<String> rows(Source source, Settings settings, String gsql, TestHosts.Action<?> traffic)
            throws IOException {
        List<String> rows = new ArrayList<>();
        try (Tapscope tapscope = Tapscope.open(source, settings)) {
            tapscope.add(gsql).subscribe(row -> rows.add(row.toString()));
            tapscope.whenReady(() -> {
                try {
                    traffic.run();
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
                if (tapscope.isEndless()) {
                    tapscope.finish();
                }
            });
            assertFalse(tapscope.run(Duration.ofMinutes(1)).missesPackets());
        }
        return rows;
    }

    /** The rows of a query over the journals, without the header. */
    static String history(Path state, String gsql) {
        return Invocation.of("run", "--state", state, "-e", gsql)
                .rows()
                .lines()
                .skip(1)
                .collect(Collectors.joining(" "));
    }

    static long total(Path state, String gsql) {
        return Long.parseLong(history(state, gsql));
    }
}
