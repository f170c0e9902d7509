package io.tapscope.cluster.merge;

/**
 * Rows of the query.
 *
 * @param block empty for the end of all results
 * @param missing the taps whose packets they may lack, with commas between
 * @param provisional whether they will come again once those taps have caught up
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Result(byte[] block, String missing, boolean provisional) {
    public static final Result END = new Result(new byte[0], "", false);

    public boolean endsAll() {
        return block.length == 0;
    }
}
