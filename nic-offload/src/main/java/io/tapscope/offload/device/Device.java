package io.tapscope.offload.device;

import io.tapscope.capture.decode.Label;
import io.tapscope.capture.field.Origin;
import io.tapscope.offload.bpf.Program;
import io.tapscope.offload.generate.Target;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Something that runs a program before the capture threads see a packet. */
public interface Device extends AutoCloseable {
    Target target();

    /** Checks the next program and keeps it ready; null stands for none. Throws if the device refuses it. */
    void load(@Nullable Program program) throws IOException;

    /** Replaces the running program with the loaded one. */
    void swap() throws IOException;

    /** The address of the map, once a program has been loaded. */
    long map();

    /** Returns once each run of the program that had begun has ended, and its writes can be seen. */
    void awaitRuns();

    /** For a device that accounts for what it sends to the host. */
    default void chargeForRows(long bytes) {}

    /**
     * Follows the interfaces and the clock, about once a second.
     *
     * @param beforeRenaming runs while {@link #nameOf} still gives an interface's old name
     */
    void refresh(Runnable beforeRenaming) throws IOException;

    /** What a number that the program holds for {@code iface} or {@code direction} stands for. */
    @Nullable
    Label nameOf(Origin field, long number);

    @Override
    void close();
}
