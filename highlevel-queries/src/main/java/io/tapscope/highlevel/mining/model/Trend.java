package io.tapscope.highlevel.mining.model;

import java.io.Serializable;

/** Forecasts a hidden variable by an autoregression of its changes, so that its level stays if nothing is known. */
final class Trend implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Autoregression changes = new Autoregression();
    private double last = Double.NaN;
    private double forecast;

    void add(double value, int horizon) {
        if (!Double.isNaN(last)) {
            changes.learn(value - last);
        }
        last = value;
        forecast = value;
        Autoregression.Path path = changes.new Path();
        for (int step = 0; step < horizon; step++) {
            forecast += path.next();
        }
    }

    double forecast() {
        return forecast;
    }
}
