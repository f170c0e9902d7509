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
    private static final String LOOPBACK = "127.0.0.1";
    private static final int PARALLELISM = 2;

    private final Map<String, String> settings = new HashMap<>();
    private final MiniCluster cluster;

    /** Its files go below the directory. */
    public LocalFlink(Path directory) throws IOException {
        for (String key : List.of(
                "rest.address",
                "rest.bind-address",
                "jobmanager.bind-host",
                "jobmanager.rpc.address",
                "taskmanager.bind-host",
                "taskmanager.host")) {
            settings.put(key, LOOPBACK);
        }
        settings.putAll(Map.of(
                "rest.bind-port", "0",
                "io.tmp.dirs", directory.toString(),
                "web.tmpdir", directory.toString(),
                "execution.checkpointing.dir",
                        directory.resolve("checkpoints").toUri().toString(),
                "execution.checkpointing.interval", "500ms",
                "execution.buffer-timeout.interval", "10ms",
                "restart-strategy.type", "fixed-delay",
                "restart-strategy.fixed-delay.attempts", "5",
                "restart-strategy.fixed-delay.delay", "500ms",
                "parallelism.default", String.valueOf(PARALLELISM)));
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
    public Configuration configuration() {
        return Configuration.fromMap(settings);
    }

    public StreamExecutionEnvironment newEnvironment() {
        return new StreamExecutionEnvironment(configuration());
    }

    public MiniCluster cluster() {
        return cluster;
    }

    @Override
    public void close() {
        cluster.closeAsync().join();
    }
}
