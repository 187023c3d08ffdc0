/* A program linked to a client. With an argument, it also requires that the stand-in computed nothing. */
int small_calls_are_right(void), huge_integers_are_right(void), stand_in_was_displaced(void);

int main(int count, char **words) {
    (void)words;
    int right = small_calls_are_right();
#if WIDE
    right &= huge_integers_are_right();
#endif
#ifdef COMPUTED
    right &= stand_in_was_displaced() == (count > 1);
#else
    (void)count;
#endif
    return !right;
}
