module library {
    exports library.api;

    provides library.api.Greeter with library.internal.Hidden;
}
