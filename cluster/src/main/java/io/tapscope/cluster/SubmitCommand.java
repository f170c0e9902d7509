package io.tapscope.cluster;

import io.tapscope.appliance.cli.Arguments;
import io.tapscope.appliance.cli.Console;
import io.tapscope.appliance.cli.ExitStatus;
import io.tapscope.appliance.cli.Flag;
import io.tapscope.appliance.cli.QueryText;
import io.tapscope.appliance.cli.Subcommand;
import io.tapscope.appliance.cli.UsageException;
import io.tapscope.appliance.kafka.ClusterTopics;
import io.tapscope.appliance.kafka.KafkaPlace;
import io.tapscope.cluster.flink.Job;
import io.tapscope.cluster.flink.JobSpec;
import io.tapscope.cluster.merge.Divider;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** {@code tapscope-cluster submit}. */
final class SubmitCommand implements Subcommand {
    private static final Flag TAP = new Flag(null, "tap", "NAME", "A tap whose rows count; repeat it for each");
    private static final Flag WAIT =
            new Flag(null, "wait", "TIME", "How long a silent tap holds windows back; by default 30s");
    private static final Flag ONLY_FINAL =
            new Flag(null, "only-final", null, "Give no provisional rows, which halves the work");
    private static final Flag PARTITIONS =
            new Flag(null, "partitions", "N", "The most tasks that can merge side by side; by default 16");
    private static final Flag MEMORY =
            new Flag(null, "memory", "SIZE", "What a task holds before it spills; by default 256m");
    private static final Duration DEFAULT_WAIT = Duration.ofSeconds(30);
    private static final int MAX_PARTITIONS = 1024;
    private static final long LEAST_BYTES_PER_PARTITION = 4 << 20;

    @Override
    public String name() {
        return "submit";
    }

    @Override
    public String summary() {
        return "Start the job on a Flink cluster";
    }

    @Override
    public String synopsis() {
        return "--flink HOST:PORT --checkpoints URI --kafka ADDRESS --tap NAME... (-e GSQL | QUERY.gsql...)";
    }

    @Override
    public List<Flag> flags() {
        return Flag.all(
                List.of(KafkaFlag.FLAG, TAP, WAIT, ONLY_FINAL, PARTITIONS, MEMORY),
                FlinkArguments.FLAGS,
                QueryText.FLAGS);
    }

    @Override
    public int execute(Arguments arguments, Console console) throws IOException {
        KafkaPlace place = KafkaFlag.of(arguments);
        JobSpec spec = new JobSpec(
                QueryText.of(arguments, arguments.operands()),
                taps(arguments),
                arguments.count(PARTITIONS, JobSpec.DEFAULT_PARTITIONS),
                arguments.bytes(MEMORY, JobSpec.DEFAULT_MEMORY_BYTES));
        if (spec.partitions() < 1
                || spec.partitions() > MAX_PARTITIONS
                || spec.memoryBytes() < LEAST_BYTES_PER_PARTITION * spec.partitions()) {
            throw new UsageException(
                    "--partitions is from 1 to " + MAX_PARTITIONS + ", and --memory at least 4m for each");
        }
        Duration wait = arguments.duration(WAIT, DEFAULT_WAIT);
        spec.text().distribute().compile();
        StreamExecutionEnvironment flink = FlinkArguments.environment(arguments);
        Job job = new Job(flink, spec, place);
        job.writeToKafka(arguments.has(ONLY_FINAL) ? null : wait);
        try {
            console.print(flink.executeAsync(job.name()).getJobID() + "\n");
        } catch (Exception refused) {
            throw new IOException(
                    "Flink did not take the job: " + ExceptionUtils.getRootCauseMessage(refused), refused);
        }
        return ExitStatus.SUCCESS;
    }

    private static List<String> taps(Arguments arguments) {
        List<String> taps = arguments.values(TAP);
        if (taps.isEmpty() || taps.size() > Divider.MAX_TAPS || Set.copyOf(taps).size() < taps.size()) {
            throw new UsageException("name each tap once with --tap NAME, up to " + Divider.MAX_TAPS + " of them");
        }
        try {
            return taps.stream().map(ClusterTopics::requireTapName).toList();
        } catch (IllegalArgumentException wrong) {
            throw new UsageException(String.valueOf(wrong.getMessage()));
        }
    }
}
