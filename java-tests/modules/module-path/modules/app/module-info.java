module app {
    requires library;

    uses library.api.Greeter;
}
