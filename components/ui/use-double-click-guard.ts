import { useEffect } from "react";

const DIALOG_SELECTOR = "[role=dialog], [role=alertdialog]";
/** Some touch browsers report `detail: 1` for both taps of a double tap. */
const DOUBLE_TAP_MILLISECONDS = 400;

const findDialog = ({ target }: Event): Element | null =>
  target instanceof Element ? target.closest(DIALOG_SELECTOR) : null;

/**
 * Cancels the second click of a double click if the first opened or closed a dialog under the pointer. The second would
 * otherwise activate a control that the user has not seen, such as the dialog's submit button.
 */
export function useDoubleClickGuard(): void {
  useEffect(() => {
    let firstPress = { dialog: null as Element | null, timeStamp: -Infinity };
    let isTouch = false;
    let isCancelled = false;

    function handlePointerDown({ pointerType }: PointerEvent): void {
      isTouch = pointerType === "touch";
    }
    function handleMouseDown(event: MouseEvent): void {
      const isRepeat =
        event.detail > 1 || (isTouch && event.timeStamp - firstPress.timeStamp < DOUBLE_TAP_MILLISECONDS);
      if (!isRepeat) firstPress = { dialog: findDialog(event), timeStamp: event.timeStamp };
      isCancelled = findDialog(event) !== firstPress.dialog;
      cancelEvent(event);
    }
    function cancelEvent(event: MouseEvent): void {
      // A click from the keyboard has `detail: 0`.
      if (!isCancelled || event.detail === 0) return;
      event.preventDefault();
      event.stopPropagation();
    }

    const controller = new AbortController();
    const options = { capture: true, signal: controller.signal };
    window.addEventListener("pointerdown", handlePointerDown, options);
    window.addEventListener("mousedown", handleMouseDown, options);
    window.addEventListener("click", cancelEvent, options);
    return () => controller.abort();
  }, []);
}
