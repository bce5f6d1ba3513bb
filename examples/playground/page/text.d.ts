// The bundler gives a Prolog file as its text.
declare module "*.pl" {
  const text: string;
  export default text;
}
