package io.tapscope.cluster;

import io.tapscope.appliance.cli.Arguments;
import io.tapscope.appliance.cli.Flag;
import io.tapscope.appliance.cli.UsageException;
import java.net.URL;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.streaming.api.environment.LocalStreamEnvironment;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The options that say where a job runs. The jar submits itself, since Flink's own client does not start on Java 25.
 */
final class FlinkArguments {
    private static final Flag FLINK = new Flag(null, "flink", "HOST:PORT", "The REST address of a session cluster");
    private static final Flag CHECKPOINTS =
            new Flag(null, "checkpoints", "URI", "A directory that all of Flink's hosts reach");
    private static final Flag OPTION =
            new Flag(null, "setting", "KEY=VALUE", "Any setting of Flink, such as parallelism.default=4");
    private static final Pattern ADDRESS = Pattern.compile("(\\S+):(\\d{1,5})");
    static final List<Flag> FLAGS = List.of(FLINK, CHECKPOINTS, OPTION);

    private FlinkArguments() {}

    /** Without an address, it is that of the application cluster which has called this program. */
    static StreamExecutionEnvironment environment(Arguments arguments) {
        Configuration settings = Configuration.fromMap(Arguments.assignments(arguments.values(OPTION), "--setting"));
        String checkpoints = arguments.value(CHECKPOINTS);
        if (checkpoints != null) {
            settings.set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, checkpoints);
        }
        String address = arguments.value(FLINK);
        StreamExecutionEnvironment flink;
        try {
            flink = address == null
                    ? StreamExecutionEnvironment.getExecutionEnvironment(settings)
                    : new StreamExecutionEnvironment(remote(address, settings));
        } catch (IllegalArgumentException wrong) {
            throw new UsageException("Flink refuses a setting: " + wrong.getMessage());
        }
        if (flink instanceof LocalStreamEnvironment) {
            throw new UsageException("no cluster; name one with --flink HOST:PORT");
        }
        if (flink.getConfiguration()
                .getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY)
                .isEmpty()) {
            throw new UsageException("the job needs a place for its state; name one with --checkpoints URI");
        }
        return flink;
    }

    private static Configuration remote(String address, Configuration settings) {
        Matcher parts = ADDRESS.matcher(address);
        if (!parts.matches() || address.contains("/")) {
            throw new UsageException("--flink takes HOST:PORT, as in flink.example.com:8081");
        }
        URL code = Main.class.getProtectionDomain().getCodeSource().getLocation();
        return settings.set(DeploymentOptions.TARGET, "remote")
                .set(RestOptions.ADDRESS, parts.group(1))
                .set(RestOptions.PORT, Integer.parseInt(parts.group(2)))
                .set(
                        RestOptions.RETRY_MAX_ATTEMPTS,
                        settings.getOptional(RestOptions.RETRY_MAX_ATTEMPTS).orElse(2))
                .set(PipelineOptions.JARS, code.getPath().endsWith(".jar") ? List.of(code.toString()) : List.of());
    }
}
