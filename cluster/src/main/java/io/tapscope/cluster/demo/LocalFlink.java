package io.tapscope.cluster.demo;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A Flink cluster in this process and on loopback, which takes jobs over its REST API as any other does. */
public final class LocalFlink implements AutoCloseable {
    private static final List<String> ADDRESSES = List.of(
            "rest.address",
            "rest.bind-address",
            "jobmanager.bind-host",
            "jobmanager.rpc.address",
            "taskmanager.bind-host",
            "taskmanager.host");
    private static final int PARALLELISM = 2;

    private final Map<String, String> settings = new HashMap<>();
    private final MiniCluster cluster;

    /** Its files go below the directory. */
    public LocalFlink(Path directory) throws IOException {
        ADDRESSES.forEach(key -> settings.put(key, "127.0.0.1"));
        settings.put("rest.bind-port", "0");
        settings.put("io.tmp.dirs", directory.toString());
        settings.put("web.tmpdir", directory.toString());
        settings.put("parallelism.default", String.valueOf(PARALLELISM));
        settings.put(
                "execution.checkpointing.dir",
                directory.resolve("checkpoints").toUri().toString());
        settings.put("execution.checkpointing.interval", "500ms");
        settings.put("execution.buffer-timeout.interval", "10ms");
        // A client fetches one batch of results in 100 ms.
        settings.put("collect-sink.batch-size.max", "8m");
        // A fault that a restart does not cure is to show.
        settings.put("restart-strategy.type", "fixed-delay");
        settings.put("restart-strategy.fixed-delay.attempts", "5");
        settings.put("restart-strategy.fixed-delay.delay", "500ms");
        cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(Configuration.fromMap(settings))
                .setNumSlotsPerTaskManager(4 * PARALLELISM)
                .build());
        try {
            cluster.start();
        } catch (Exception failure) {
            throw new IOException("Flink did not start: " + failure, failure);
        }
        settings.put("rest.port", String.valueOf(cluster.getRestAddress().join().getPort()));
        settings.put("execution.target", "remote");
    }

    /** What a client needs to submit jobs to it. */
    public Map<String, String> settings() {
        return Map.copyOf(settings);
    }

    public StreamExecutionEnvironment newEnvironment() {
        return new StreamExecutionEnvironment(Configuration.fromMap(settings));
    }

    public MiniCluster cluster() {
        return cluster;
    }

    @Override
    public void close() {
        cluster.closeAsync().join();
    }
}
