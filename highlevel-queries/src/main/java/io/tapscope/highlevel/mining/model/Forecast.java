package io.tapscope.highlevel.mining.model;

/** The values that {@link Awsom} expects, one step after another. It is valid until the model gets another value. */
public final class Forecast {
    private final Awsom model;
    private final Outlook outlook;
    private final Autoregression.Path residuals;
    private final double origin;
    private double seasonal;
    private long steps;

    /** The residuals are those of an older outlook, which has {@code formerSeasonal} for the next step. */
    Forecast(Awsom model, Outlook outlook, Autoregression.Path residuals, double formerSeasonal, double origin) {
        this.model = model;
        this.outlook = outlook;
        this.residuals = residuals;
        this.origin = origin;
        seasonal = outlook.next();
        residuals.shift(formerSeasonal - seasonal);
    }

    public double next() {
        double value = origin + seasonal + residuals.next();
        seasonal = outlook.next();
        steps++;
        return value;
    }

    /** Of the value that {@link #next} gave last. */
    public double standardError() {
        return model.standardErrorAhead(steps);
    }
}
