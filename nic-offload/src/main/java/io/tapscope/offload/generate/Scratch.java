package io.tapscope.offload.generate;

import static io.tapscope.offload.bpf.Register.R7;

import io.tapscope.offload.bpf.Operand;

/**
 * A processor's scratch space, which R7 points at. Values live there and not on the stack, which is small and whose
 * contents the verifier would follow down every path.
 */
final class Scratch {
    static final Operand.Word FRAME = R7.at(0);
    static final int FRAME_BYTES = 80;

    private int kept = FRAME_BYTES;
    private int lowestTemporary = MapLayout.SCRATCH_BYTES;

    /** Room that lasts while the program runs. */
    Operand.Word keep(int bytes) {
        kept += bytes;
        check();
        return R7.at(kept - bytes);
    }

    Operand.Word keepWord() {
        return keep(Long.BYTES);
    }

    /** A word that lasts until {@link #release}. */
    Operand.Word temporary() {
        lowestTemporary -= Long.BYTES;
        check();
        return R7.at(lowestTemporary);
    }

    void release() {
        lowestTemporary = MapLayout.SCRATCH_BYTES;
    }

    private void check() {
        if (kept > lowestTemporary) {
            throw new NoRoomException("so many values");
        }
    }
}
