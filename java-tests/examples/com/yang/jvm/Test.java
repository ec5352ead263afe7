package com.yang.jvm;

/** A field, its accessors, a static string and a lock. */
public class Test {
    private static String greeting = "hello";

    private int value = 5;

    public int getValue() {
        return value;
    }

    public void setValue(int value) {
        this.value = value;
    }

    public static void main(String[] args) {
        Test test = new Test();
        synchronized (test) {
            System.out.println(greeting);
            System.out.println(test.getValue());
            test.setValue(test.getValue() + 3);
            System.out.println(test.getValue());
        }
    }
}
