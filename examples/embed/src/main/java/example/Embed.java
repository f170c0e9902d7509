package example;

import io.tapscope.rts.From;
import io.tapscope.rts.GapException;
import io.tapscope.rts.Row;
import io.tapscope.rts.Server;
import io.tapscope.rts.Settings;
import io.tapscope.rts.Source;
import io.tapscope.rts.Tapscope;
import io.tapscope.rts.Watch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Prints the top talker of each minute of a capture. With a state directory, it does so by a standing query. */
public final class Embed {
    private static final String QUERY = """
            SELECT tb, srcIP, sum(len) AS bytes FROM IP
            GROUP BY time/60 AS tb, srcIP ORDER BY bytes DESC LIMIT 1
            """;

    private Embed() {}

    public static void main(String[] args) throws IOException, GapException, InterruptedException {
        Consumer<Row> print = row -> IO.println(row.get("srcIP") + " sent " + row.getLong("bytes") + " bytes");
        switch (args.length) {
            case 1 -> replay(Path.of(args[0]), print);
            case 2 -> serve(Path.of(args[0]), Path.of(args[1]), print);
            default -> {
                System.err.println("usage: java -jar embed.jar CAPTURE [STATE_DIRECTORY]");
                System.exit(2);
            }
        }
    }

    private static void replay(Path capture, Consumer<Row> print) throws IOException {
        try (Tapscope tapscope = Tapscope.open(capture)) {
            tapscope.add(QUERY).subscribe(print);
            tapscope.run();
        }
    }

    /** The capture stands in for an interface, so the query misses what passed before it was submitted. */
    private static void serve(Path capture, Path state, Consumer<Row> print)
            throws IOException, GapException, InterruptedException {
        Source source = Source.files(List.of(capture)).atSpeed(100);
        try (Server server = Server.start(source, state, Settings.defaults(), System.err::println)) {
            String name = server.submit(QUERY, Map.of());
            try (Watch watch = server.watch(name, From.OLDEST)) {
                boolean more = true;
                while (more) {
                    more = watch.poll(Duration.ofSeconds(1), print);
                }
            }
            server.drop(name);
        }
    }
}
