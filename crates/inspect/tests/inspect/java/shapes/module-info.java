/** A module with every kind of directive. */
module shapes {
    requires transitive java.logging;
    requires static java.sql;

    exports sample to java.logging, java.sql;

    opens sample;

    uses Runnable;

    provides Runnable with sample.Everything;
}
