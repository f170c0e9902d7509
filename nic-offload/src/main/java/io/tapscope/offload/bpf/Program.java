package io.tapscope.offload.bpf;

/** Instructions that use one map, whose single value they reach by address. */
public final class Program {
    private final long[] slots;

    Program(long[] slots) {
        this.slots = slots;
    }

    public int size() {
        return slots.length;
    }

    /** The instructions as the kernel takes them. */
    public long[] linkedTo(int mapDescriptor) {
        long[] linked = slots.clone();
        for (int i = 0; i < linked.length; i++) {
            if (Opcodes.code(linked[i]) == Opcodes.WIDE_LOAD && Opcodes.source(linked[i]) == Opcodes.MAP_VALUE) {
                linked[i] |= (long) mapDescriptor << 32;
            }
        }
        return linked;
    }
}
