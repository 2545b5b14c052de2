usher_folder(admission usher_model)
