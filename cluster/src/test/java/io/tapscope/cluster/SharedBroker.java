package io.tapscope.cluster;

import io.tapscope.cluster.demo.Broker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The one broker of all tests, since it takes seconds to start. A test that kills it starts it again. */
final class SharedBroker {
    private static Broker broker;

    private SharedBroker() {}

    static synchronized Broker get() throws IOException, InterruptedException {
        if (broker == null) {
            broker = new Broker(Files.createTempDirectory(Path.of("target").toAbsolutePath(), "broker")).start();
        }
        broker.awaitReady();
        return broker;
    }

    static synchronized void restart() throws IOException, InterruptedException {
        broker.start().awaitReady();
    }
}
