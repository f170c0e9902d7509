package io.tapscope.bench;

import com.google.gson.JsonParser;
import io.tapscope.appliance.control.Request;
import io.tapscope.appliance.output.Format;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A restless operator, who submits, changes, watches and drops queries. */
final class SoakChurn {
    private static final String PREFIX = "churn";

    /** With the ledger's, some more and some fewer than the eight at which queries begin to share their classes. */
    private static final int FEWEST = 2;

    private static final int MOST = 9;
    private static final int STEPS_PER_PHASE = 20;
    private static final long SMALL_BUDGET_BYTES = 16 << 20;

    private final SoakServer server;
    private final SoakClients clients;
    private final Path files;
    private final Random random;
    private long steps;
    private long submitted;

    SoakChurn(SoakServer server, SoakClients clients, Path files, long seed) {
        this.server = server;
        this.clients = clients;
        this.files = files;
        random = new Random(seed);
    }

    void step() throws IOException {
        String name = PREFIX + ++steps;
        // The server is asked, since a kill or a full disk leaves the fate of a request unknown.
        List<String> running = server.ask(new Request.ListQueries(true))
                .lines()
                .map(line -> JsonParser.parseString(line)
                        .getAsJsonObject()
                        .get("name")
                        .getAsString())
                .filter(each -> each.startsWith(PREFIX))
                .toList();
        int kept = steps / STEPS_PER_PHASE % 2 == 0 ? MOST : FEWEST;
        for (String old : running.subList(0, Math.max(0, running.size() - kept))) {
            drop(old);
        }
        String text = SoakQueries.text(steps, random);
        List<String> sinks = random.nextBoolean() ? List.of(SoakQueries.sink(text, random)) : List.of();
        server.submit(name, text, random.nextBoolean() ? SMALL_BUDGET_BYTES : 0, sinks);
        submitted++;
        clients.subscribe(random.nextInt(4) == 0 ? "sources" : name);
        if (!running.isEmpty()) {
            server.ask(new Request.Change(running.getLast(), Map.of("least", "" + random.nextInt(3)), 0));
        }
        switch (random.nextInt(4)) {
            case 0 -> clients.scrape();
            case 1 -> server.ask(new Request.Look("summed", Format.CSV));
            case 2 -> server.ask(new Request.Stats(null, true));
            default -> server.ask(new Request.Explain(name));
        }
    }

    long submitted() {
        return submitted;
    }

    private void drop(String name) throws IOException {
        server.ask(new Request.Drop(name));
        try (DirectoryStream<Path> written = Files.newDirectoryStream(files, name + "-*")) {
            for (Path file : written) {
                Files.delete(file);
            }
        }
    }
}
